import { config } from "@wheelhouse/core/config";
import { log } from "@wheelhouse/core/log";
import { keyFor } from "@wheelhouse/core/secrets/seal";
import { db } from "@wheelhouse/db";

export const cookiePrefix = "wheelhouse";

async function create() {
  const [{ betterAuth }, { prismaAdapter }, { sessionStarter }] = await Promise.all([
    import("better-auth/minimal"),
    import("better-auth/adapters/prisma"),
    import("./session-starter.ts"),
  ]);
  return betterAuth({
    baseURL: config.url,
    secret: keyFor("sessions").toString("base64url"),
    database: prismaAdapter(db, { provider: "postgresql" }),
    emailAndPassword: { enabled: true, disableSignUp: true },
    // A refresh needs a response to put its cookie on, and a socket has none.
    session: { expiresIn: 30 * 24 * 3600, disableSessionRefresh: true },
    advanced: { cookiePrefix },
    telemetry: { enabled: false },
    plugins: [sessionStarter],
    // What it gives beside the message may be a whole request.
    logger: { level: "error", log: (_level, message) => log.warn({ from: "better-auth" }, message) },
  });
}

let auth: ReturnType<typeof create> | undefined;

/** Passwords and sessions. Its own HTTP routes are never mounted, and it loads at first use to keep the start quick. */
export function loadAuth() {
  auth ??= create();
  return auth;
}
