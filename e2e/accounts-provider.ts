import { once } from "node:events";
import { createServer } from "node:http";

/** An OpenAI-compatible server on loopback that wants its key, lists one model and always says OK. */
export async function startProvider(key = "sk-test-7c1d90e4b2a6") {
  const chunk = { id: "1", choices: [{ index: 0, delta: { content: "OK" }, finish_reason: "stop" }] };
  const server = createServer((req, res) => {
    req.resume();
    if (req.headers.authorization !== `Bearer ${key}`) res.writeHead(401).end('{"error":{"message":"Bad key"}}');
    else if (req.url === "/v1/models") res.end('{"data":[{"id":"small"}]}');
    else res.setHeader("content-type", "text/event-stream").end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  return {
    input: { id: "local", kind: "compatible", baseUrl, key, models: [{ id: "small" }] },
    close: () => server.close().closeAllConnections(),
  };
}
