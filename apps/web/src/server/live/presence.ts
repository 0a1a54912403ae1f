import { randomUUID } from "node:crypto";
import type { Named } from "@wheelhouse/core/conversation/entry";
import { live, type Presence } from "@wheelhouse/core/conversation/live";

export type Present = Named & { typing: boolean };

const server = randomUUID();
const lastsMs = 12_000;
const typingLastsMs = 5000;

export const publishPresence = (conversationId: string, { id, name }: Named, status: Presence["status"]) =>
  live.publish({ conversationId, event: { type: "presence", person: { id, name }, server, status } });

/** Who is in one conversation, on any web process. People of a process that died fade out. */
export class Attendance {
  private readonly seen = new Map<string, { person: Named; at: number; typingAt: number }>();

  note({ person, server, status }: Presence): void {
    const key = `${server} ${person.id}`;
    if (status === "gone") this.seen.delete(key);
    else this.seen.set(key, { person, at: Date.now(), typingAt: status === "typing" ? Date.now() : 0 });
  }

  isTyping(personId: string): boolean {
    return this.list().some(({ id, typing }) => typing && id === personId);
  }

  list(): Present[] {
    const now = Date.now();
    const people = new Map<string, Present>();
    for (const [key, { person, at, typingAt }] of this.seen) {
      const typing = now - typingAt < typingLastsMs || people.get(person.id)?.typing === true;
      if (now - at > lastsMs) this.seen.delete(key);
      else people.set(person.id, { ...person, typing });
    }
    return [...people.values()];
  }
}
