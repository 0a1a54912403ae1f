import { pino, stdSerializers } from "pino";

export const log = pino({
  level: process.env.LOG_LEVEL || "info",
  serializers: {
    // Errors from libraries carry whole requests and connections, keys included.
    err: (error: Error) => {
      const { type, message, stack } = stdSerializers.err(error);
      return { type, message, stack };
    },
  },
});

/** A `catch` handler for work that nobody waits for. */
export const logFailure = (what: string) => (err: unknown) => log.error({ err }, what);
