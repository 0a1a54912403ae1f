import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";

/** The way to one server. */
export type Link = {
  transport: Transport;
  /** What else is known about a failure, such as the last lines that the server wrote. Not redacted. */
  clues(): string;
  /** Ends the process or the session. It may be called again. */
  close(): Promise<void>;
};

export const messageBytesAtMost = 32_000_000;
