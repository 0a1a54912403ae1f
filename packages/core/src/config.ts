import { homedir } from "node:os";
import { join, resolve } from "node:path";

const env = process.env;

// Postgres refuses to run as root, and no other user can enter root's home.
const defaultDataDir = process.getuid?.() === 0 ? "/var/lib/wheelhouse" : join(homedir(), ".local/share/wheelhouse");
const port = Number(env.PORT || 3000);
const host = env.HOST || "127.0.0.1";
const hostInUrl = ["127.0.0.1", "0.0.0.0", "::"].includes(host) ? "localhost" : host.includes(":") ? `[${host}]` : host;

export const config = {
  port,
  host,
  /** The public address, without a slash at the end. */
  url: (env.WHEELHOUSE_URL || `http://${hostInUrl}:${port}`).replace(/\/+$/, ""),
  dataDir: resolve(env.WHEELHOUSE_DATA_DIR || defaultDataDir),
};
