import { createTRPCClient } from "@trpc/client";
import { observable } from "@trpc/server/observable";
import { expect, test } from "vitest";
import { wasRefused } from "./client.tsx";
import { sizeLimitLink } from "./size-limit.ts";

const socket = () => () => observable((observer) => observer.next({ result: { data: "sent" } }));
const api = createTRPCClient({ links: [sizeLimitLink, socket] });

test("a request of more bytes than the server reads is refused with the limit, and not tried again", async () => {
  expect(await api.save.mutate("x".repeat(15_999_000))).toBe("sent");
  const error = await api.save.mutate("文".repeat(5_400_000)).catch((error) => error);
  expect([error.message, wasRefused(error)]).toEqual([expect.stringContaining("16 MB"), true]);
});
