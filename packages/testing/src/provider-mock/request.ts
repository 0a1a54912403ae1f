import sharp from "sharp";
import { demand, demandPairs, type Message, type Parsed, type Wire, type WireName } from "./wire.ts";

export type ModelRequest = Parsed & {
  wire: WireName;
  raw: string;
  /** The provider's own form of it. */
  // biome-ignore lint/suspicious/noExplicitAny: tests look into whichever wire they chose
  body: any;
  tokens: number;
  /** What the agent is answering: the last thing that someone said, or else the platform's notes that began the turn. */
  lastUserText: string;
  /** The results since then. */
  toolResults: Message[];
};

const isSaid = ({ role, text }: Message) => role === "user" && text.startsWith("[");

export function readRequest(wire: Wire, path: string, raw: string): ModelRequest {
  const body = JSON.parse(raw, (_key, value) => {
    demand(
      typeof value !== "string" || value.isWellFormed(),
      "The request body is not valid JSON: no low surrogate in string",
    );
    return value;
  });
  const parsed = wire.parse(body, path);
  const { system, messages, tools } = parsed;
  demandPairs(messages);
  demand(new Set(tools).size === tools.length, "Tool names must be unique.");

  const turn = messages.slice(messages.findLastIndex(({ role, calls }) => role === "assistant" && !calls?.length) + 1);
  const said = turn.findLastIndex(isSaid);
  const notes = turn.filter(({ role }) => role === "user").map(({ text }) => text);
  const sizes = messages.map(
    ({ text, calls = [], images = [] }) => text.length + JSON.stringify(calls).length + images.length * 4000,
  );
  return {
    ...parsed,
    wire: wire.name,
    raw,
    body,
    tokens: Math.ceil(
      sizes.reduce((sum, size) => sum + size, system.length + JSON.stringify(body.tools ?? []).length) / 4,
    ),
    lastUserText: turn[said]?.text ?? notes.join("\n"),
    toolResults: turn.slice(said + 1).filter(({ role }) => role === "tool"),
  };
}

/** Anthropic's bounds, which are the tightest. */
export async function areImagesValid({ messages }: ModelRequest): Promise<boolean> {
  const images = messages.flatMap((message) => message.images ?? []);
  const longestSide = images.length > 20 ? 2000 : 8000;
  const decoded = await Promise.all(
    images.map((data) =>
      sharp(Buffer.from(data, "base64"))
        .raw()
        .toBuffer({ resolveWithObject: true })
        .catch(() => null),
    ),
  );
  return decoded.every((image) => image && Math.max(image.info.width, image.info.height) <= longestSide);
}

/** What a provider caches, in its order, without the markers and the brackets that a longer request leaves open. */
export function cachedPrefix({ body }: ModelRequest): string {
  const { tools, system, systemInstruction, messages, input, contents } = body;
  const parts = [tools, system ?? systemInstruction, messages ?? input ?? contents];
  return JSON.stringify(parts, (key, value) => (key === "cache_control" ? undefined : value)).replace(/[\]}]+$/, "");
}
