import { homedir } from "node:os";
import { join, resolve } from "node:path";

const env = process.env;

// Postgres refuses to run as root, and no other user can enter root's home.
const defaultDataDir = process.getuid?.() === 0 ? "/var/lib/wheelhouse" : join(homedir(), ".local/share/wheelhouse");
const port = Number(env.PORT || 3000);

export const config = {
  port,
  host: env.HOST || "127.0.0.1",
  /** The public address, without a slash at the end. */
  url: (env.WHEELHOUSE_URL || `http://localhost:${port}`).replace(/\/+$/, ""),
  dataDir: resolve(env.WHEELHOUSE_DATA_DIR || defaultDataDir),
};
