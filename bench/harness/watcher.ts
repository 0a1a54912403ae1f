import { WebSocket } from "ws";
import type { Update, WatchEvent } from "../../apps/web/src/server/live/watch.ts";
import type { Listener } from "./server.ts";

type Frame = { id: string; result?: { data?: { data: WatchEvent } }; error?: { message: string } };

/** Subscribes as the page does, but speaks tRPC's wire format by hand, which is all that 500 watchers can afford. */
export function watchOverSocket(url: string, token: string, ids: string[], listener: Listener): Promise<() => void> {
  const socket = new WebSocket(url, { headers: { authorization: `Bearer ${token}` } });
  /** For each subscription that has had its first page: how much of the reply has come as chunks. */
  const streamed = new Map<string, number>();

  function onUpdate(id: string, { entries }: Update): void {
    for (const { body } of entries) {
      if (body.type === "reply") {
        // A reply's entry can overtake its last chunks.
        const text = body.parts.map((part) => (part.type === "text" ? part.text : "")).join("");
        const rest = text.slice(streamed.get(id));
        if (rest) listener.text(id, rest);
        streamed.set(id, 0);
      } else if (body.type === "end") {
        if (body.outcome === "done") listener.ended(id);
        else listener.failed(new Error(`A turn ${body.outcome}: ${body.reason}`));
      }
    }
  }

  return new Promise((resolve, reject) => {
    function fail(error: Error): void {
      reject(error);
      listener.failed(error);
    }

    function onFrame({ id, result, error }: Frame): void {
      const event = result?.data?.data;
      if (error) fail(new Error(error.message));
      else if (event?.type === "chunk" && event.kind === "text") {
        streamed.set(id, event.offset + event.text.length);
        listener.text(id, event.text);
      } else if (event?.type === "update") {
        if (streamed.has(id)) onUpdate(id, event);
        else if (streamed.set(id, 0).size === ids.length) resolve(() => socket.terminate());
      }
    }

    socket.on("error", fail).on("close", () => fail(new Error("The server closed a watcher's connection.")));
    socket.on("open", () => {
      for (const id of ids) {
        const params = { path: "conversation.watch", input: { conversationId: id } };
        socket.send(JSON.stringify({ id, method: "subscription", params }));
      }
    });
    socket.on("message", (data) => {
      const text = data.toString();
      if (text === "PING") socket.send("PONG");
      else for (const frame of [JSON.parse(text)].flat()) onFrame(frame);
    });
  });
}
