import type { BrowserContext } from "../composer/in-browser.ts";
import { uncopied } from "./dump-dialog.tsx";

export async function download({ toServer, desk }: BrowserContext): Promise<void> {
  const outcome = await toServer();
  if (outcome.type !== "file") return;
  const query = new URLSearchParams({ zone: new Intl.DateTimeFormat().resolvedOptions().timeZone });
  Object.assign(document.createElement("a"), { href: `${outcome.path}?${query}`, download: outcome.name }).click();
  desk.show({ type: "done", text: `Downloading ${outcome.name}.` });
}

/** Not through `toServer`, which would show the whole text above the composer. */
export async function copy({ client, details, desk, outgoing: { text, key, attachments } }: BrowserContext) {
  await desk.outbox.drained();
  const outcome = await client.command.submit.mutate({ conversationId: details.id, text, key, attachments });
  if (outcome.type === "error") throw new Error(outcome.message);
  if (outcome.type !== "report") return;
  try {
    await navigator.clipboard.writeText(outcome.markdown);
    desk.show({ type: "done", text: "Copied the conversation as markdown." });
  } catch {
    uncopied.set(outcome.markdown);
  }
}
