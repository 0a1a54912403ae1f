import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A way to the stack whose connections can be cut. */
export async function startWire(stack) {
  const sockets = new Set();
  let isCut = false;
  const server = createServer((near) => {
    if (isCut) return near.destroy();
    const far = connect(Number(new URL(stack.url).port), "127.0.0.1");
    near.pipe(far).pipe(near);
    for (const socket of [near, far])
      sockets.add(socket.on("error", () => {}).on("close", () => near.destroy() && far.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    cut() {
      isCut = true;
      for (const socket of sockets) socket.destroy();
    },
    mend() {
      isCut = false;
    },
    close: () => server.close(),
  };
}
