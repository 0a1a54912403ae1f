import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readAll } from "node:stream/consumers";
import { anthropic } from "./provider-mock/anthropic.ts";
import { chat } from "./provider-mock/chat.ts";
import { gemini } from "./provider-mock/gemini.ts";
import { areImagesValid, cachedPrefix, type ModelRequest, readRequest } from "./provider-mock/request.ts";
import { responses } from "./provider-mock/responses.ts";
import type { ErrorKind, Usage, Wire, WireName } from "./provider-mock/wire.ts";

export type Answer = {
  reasoning?: string;
  /** An iterable is streamed piece by piece, as the test supplies it. */
  text?: string | AsyncIterable<string>;
  calls?: { tool: string; input: unknown }[];
  usage?: Partial<Usage>;
  /** Half-way through the text, the reply waits for this. */
  hold?: Promise<unknown>;
  /** Half-way through the text, the connection breaks. */
  drop?: boolean;
  /** It ends as if the output limit had been reached. */
  cutOff?: boolean;
  error?: { status: number; kind: ErrorKind; retryAfter?: number };
};

type Responder = (request: ModelRequest) => Answer | Promise<Answer>;

const wires = [anthropic, responses, chat, gemini];
const key = "mock-key-0123456789";

/** A priced model of each wire, as `/model` names it. */
export const mockModels = {
  anthropic: "anthropic/claude-sonnet-5-5",
  responses: "openai/gpt-6.1-sol",
  chat: "custom/gpt-4.1",
  gemini: "google/gemini-3.8-flash",
} satisfies Record<WireName, string>;

function variablesFor(wire: WireName, url: string): Record<string, string> {
  if (wire === "anthropic") return { ANTHROPIC_API_KEY: key, ANTHROPIC_BASE_URL: url };
  if (wire === "gemini") return { GOOGLE_GENERATIVE_AI_API_KEY: key, GOOGLE_GENERATIVE_AI_BASE_URL: url };
  if (wire === "responses") return { OPENAI_API_KEY: key, OPENAI_BASE_URL: url, WHEELHOUSE_OPENAI_API: "responses" };
  return { WHEELHOUSE_MODEL_URL: `${url}/v1`, WHEELHOUSE_MODEL: "gpt-4.1", WHEELHOUSE_MODEL_KEY: key };
}

/** Streams a reply. Gives its usage, unless it was cut off. */
async function stream(
  wire: Wire,
  request: ModelRequest,
  answer: Answer,
  res: ServerResponse,
): Promise<Usage | undefined> {
  const { reasoning, text = "", calls = [] } = answer;
  const output = Math.min(
    answer.usage?.output ?? Math.ceil(JSON.stringify([reasoning, text, calls]).length / 4),
    request.maxOutputTokens ?? Infinity,
  );
  const usage = { input: request.tokens, cacheRead: 0, cacheWrite: 0, ...answer.usage, output };
  const writer = wire.writer(request, usage);
  const send = (events: object[]) =>
    new Promise((sent) =>
      res.write(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("") || ":\n\n", sent),
    );
  const say = (piece: string) => send(piece ? writer.text(piece) : []);

  res.writeHead(200, { "content-type": "text/event-stream" });
  await send([...writer.start(), ...(reasoning ? writer.reasoning(reasoning) : [])]);
  if (typeof text === "string") {
    const characters = [...text];
    await say(characters.splice(0, Math.ceil(characters.length / 2)).join(""));
    await answer.hold;
    if (answer.drop) return void res.destroy();
    await say(characters.join(""));
  } else for await (const piece of text) await say(piece);
  if (res.destroyed) return;
  const finish = answer.cutOff ? "length" : calls.length > 0 ? "calls" : "stop";
  await send([
    ...calls.flatMap((call) => writer.call({ ...call, id: `call_${randomUUID().slice(0, 8)}` })),
    ...writer.end(usage, finish),
  ]);
  res.end(wire === chat ? "data: [DONE]\n\n" : undefined);
  return usage;
}

/** One loopback server that speaks the four wires, and rejects what their providers document that they reject. */
export async function startProviderMock() {
  const sayOk: Responder = () => ({ text: "OK." });
  let responder = sayOk;

  async function handle(req: IncomingMessage, res: ServerResponse) {
    const path = req.url?.split("?")[0] ?? "";
    const wire = wires.find((each) => each.path.test(path));
    const raw = await readAll(req);
    if (!wire) return void res.writeHead(404).end();
    const refuse = ({ status, kind, retryAfter }: NonNullable<Answer["error"]>, message = "") =>
      void res
        .writeHead(status, {
          "content-type": "application/json",
          ...(retryAfter !== undefined && { "retry-after": `${retryAfter}` }),
        })
        .end(JSON.stringify(wire.errorBody(kind, status, message)));
    const reject = (kind: ErrorKind, message: string) => {
      mock.rejections.push(`${wire.name}: ${message}`);
      refuse({ status: 400, kind }, message);
    };
    const { authorization, "x-api-key": apiKey, "x-goog-api-key": googleKey } = req.headers;
    if ((apiKey ?? googleKey ?? authorization?.replace("Bearer ", "")) !== key)
      return refuse({ status: 401, kind: "auth" });

    let request: ModelRequest;
    try {
      request = readRequest(wire, path, raw);
    } catch (error) {
      return reject("invalid", String(error));
    }
    if (request.tokens > mock.window) return reject("overflow", `${request.tokens} tokens do not fit the window.`);
    if (!(await areImagesValid(request))) return reject("image", "An image is corrupt or too large.");
    mock.requests.push(request);
    const answer = await responder(request);
    if (answer.error) return refuse(answer.error, "The request is not valid.");
    const usage = await stream(wire, request, answer, res);
    if (usage) mock.served.push({ request, usage });
  }

  const server = createServer({ noDelay: true }, (req, res) =>
    handle(req, res).catch((error) => {
      if (req.complete) mock.rejections.push(`The test's responder threw: ${error}`);
      res.destroy();
    }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const mock = {
    url,
    key,
    /** The requests that were valid. */
    requests: [] as ModelRequest[],
    /** What was wrong with the others. */
    rejections: [] as string[],
    /** The replies that were sent to their end. */
    served: [] as { request: ModelRequest; usage: Usage }[],
    /** In tokens of four characters. */
    window: Infinity,
    respond(next: Responder) {
      responder = next;
    },
    /** The variables that point Wheelhouse at these wires. */
    env: (...names: WireName[]): Record<string, string> =>
      Object.assign({}, ...names.map((name) => variablesFor(name, url))),
    /** Whether a request repeats an earlier one byte for byte, cache markers aside, before it adds to it. */
    extends: (later: ModelRequest, earlier: ModelRequest) => cachedPrefix(later).startsWith(cachedPrefix(earlier)),
    reset() {
      Object.assign(mock, { requests: [], rejections: [], served: [], window: Infinity });
      responder = sayOk;
    },
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
  return mock;
}
