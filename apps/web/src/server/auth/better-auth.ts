import { config } from "@wheelhouse/core/config";
import { keyFor } from "@wheelhouse/core/secrets/seal";
import { db } from "@wheelhouse/db";

export const cookiePrefix = "wheelhouse";

async function create() {
  const [{ betterAuth }, { prismaAdapter }] = await Promise.all([
    import("better-auth/minimal"),
    import("better-auth/adapters/prisma"),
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
    logger: { level: "error" },
  });
}

let auth: ReturnType<typeof create> | undefined;

/** Passwords and sessions. Its own HTTP routes are never mounted, and it loads at first use to keep the start quick. */
export function loadAuth() {
  auth ??= create();
  return auth;
}
