import type { Server } from "@wheelhouse/core/mcp/requests";
import type { Space } from "@wheelhouse/core/spaces/space";
import type { Connection } from "./connection.ts";
import type { Project } from "./launch.ts";
import { SessionExpired } from "./link.ts";

export type Connections = {
  /** Starts the server at its first call, and again if it has died or its settings have changed. */
  use<T>(server: Server, work: (connection: Connection) => Promise<T>, signal?: AbortSignal): Promise<T>;
  /** Ends every server that was started. */
  close(): Promise<void>;
};

/** The servers of one run or request, whose calls come one after another. */
export function openConnections(space: Space, project?: Project): Connections {
  const open = new Map<string, { sealedConfig: string; connection: Connection }>();

  async function connectionTo(server: Server, signal?: AbortSignal): Promise<Connection> {
    const known = open.get(server.name);
    if (known?.connection.isOpen() && known.sealedConfig === server.sealedConfig) return known.connection;
    await known?.connection.close();
    // Most workers never need the SDK, and it would slow their start.
    const { connect } = await import("./connection.ts");
    const connection = await connect(space, server, project, signal);
    open.set(server.name, { sealedConfig: server.sealedConfig, connection });
    return connection;
  }

  return {
    use(server, work, signal) {
      const attempt = () => connectionTo(server, signal).then(work);
      return attempt().catch((error) => (error instanceof SessionExpired ? attempt() : Promise.reject(error)));
    },
    async close() {
      await Promise.allSettled([...open.values()].map(({ connection }) => connection.close()));
    },
  };
}
