import { openRedis } from "../redis.ts";
import type { Transport } from "./transport.ts";

const prefix = "wheelhouse:";
const sender = openRedis({ lazyConnect: true, maxRetriesPerRequest: 1 });

export const transport: Transport = {
  send: (channel, text) => sender.publish(prefix + channel, text),

  async receive({ channels, deliver, lost }) {
    // The bus reconnects, so that it knows of the gap.
    const client = openRedis({ lazyConnect: true, retryStrategy: () => null });
    client.on("message", (channel: string, text: string) => deliver(channel.slice(prefix.length), text));
    await client.connect();
    await client.subscribe(...channels.map((name) => prefix + name));
    client.once("end", lost);
  },
};
