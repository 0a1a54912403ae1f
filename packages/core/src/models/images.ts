import type { LanguageModelV3Message, LanguageModelV3ToolResultOutput } from "@ai-sdk/provider";
import { LRUCache } from "lru-cache";
import { loadBlobs } from "../blobs/store.ts";

type Message = LanguageModelV3Message;
type Piece = Extract<LanguageModelV3ToolResultOutput, { type: "content" }>["value"][number];

const encoded = new LRUCache<string, string>({ maxSize: 64_000_000, sizeCalculation: (text) => text.length + 1 });

const missing = { type: "text", text: "[An image that is no longer stored.]" } as const;

function hashesIn(message: Message): string[] {
  const hashes: string[] = [];
  if (message.role !== "user" && message.role !== "tool") return hashes;
  for (const part of message.content) {
    if (part.type === "file") hashes.push(String(part.data));
    if (part.type !== "tool-result" || part.output.type !== "content") continue;
    for (const piece of part.output.value) if ("data" in piece) hashes.push(piece.data);
  }
  return hashes;
}

async function load(spaceId: string, hashes: string[]): Promise<Map<string, string | undefined>> {
  const images = new Map(hashes.map((hash) => [hash, encoded.get(`${spaceId}:${hash}`)]));
  const cold = hashes.filter((hash) => !images.get(hash));
  if (cold.length === 0) return images;
  for (const [hash, bytes] of await loadBlobs(spaceId, cold)) {
    const data = bytes.toString("base64");
    images.set(hash, data);
    encoded.set(`${spaceId}:${hash}`, data);
  }
  return images;
}

/** The messages with each image's hash replaced by its content. Those without images are shared, not copied. */
export async function withImages(spaceId: string, messages: Message[]): Promise<Message[]> {
  const hashes = messages.flatMap(hashesIn);
  if (hashes.length === 0) return messages;
  const images = await load(spaceId, hashes);
  const fill = (piece: Piece): Piece => {
    if (!("data" in piece)) return piece;
    const data = images.get(piece.data);
    return data ? { type: "image-data", data, mediaType: piece.mediaType } : missing;
  };
  return messages.map((message): Message => {
    if (hashesIn(message).length === 0) return message;
    if (message.role === "user") {
      const content = message.content.map((part) => {
        if (part.type !== "file") return part;
        const data = images.get(String(part.data));
        return data ? { ...part, data } : missing;
      });
      return { ...message, content };
    }
    if (message.role !== "tool") return message;
    const content = message.content.map((part) =>
      part.type === "tool-result" && part.output.type === "content"
        ? { ...part, output: { ...part.output, value: part.output.value.map(fill) } }
        : part,
    );
    return { ...message, content };
  });
}
