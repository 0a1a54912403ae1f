import { once } from "node:events";
import { get } from "node:http";
import { createServer } from "node:net";

type Address = { host: string; port: number };

/** Fails, with the way out, unless the web service could listen there. */
export async function checkPort({ host, port }: Address): Promise<void> {
  const server = createServer().listen(port, host);
  await once(server, "listening").catch(({ code }) => {
    if (code === "EADDRINUSE") throw new Error(`Port ${port} is in use. Stop what uses it, or set PORT to another.`);
    if (code === "EACCES") throw new Error(`This user may not listen on port ${port}. Set PORT to 1024 or above.`);
    throw new Error(`Cannot listen on ${host} (${code}). Set HOST to an address of this machine, or to 0.0.0.0.`);
  });
  server.close();
}

const loopbackFor: Record<string, string> = { "0.0.0.0": "127.0.0.1", "::": "::1" };

/** The status of `/api/health`, or undefined if nothing answers. */
export const healthStatus = ({ host, port }: Address): Promise<number | undefined> =>
  new Promise((resolve) => {
    const signal = AbortSignal.timeout(5000);
    get({ host: loopbackFor[host] ?? host, port, path: "/api/health", agent: false, signal }, (response) =>
      resolve(response.resume().statusCode),
    ).on("error", () => resolve(undefined));
  });
