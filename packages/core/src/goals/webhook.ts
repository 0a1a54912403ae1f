import { Refusal } from "../refusal.ts";
import { unseal } from "../secrets/seal.ts";

const patienceMs = 10_000;

/**
 * Slack reads `<…>` as a mention or a link even with `mrkdwn` off. Mattermost and Discord act on a bare `@all` or
 * `@everyone` and on `[…](…)`, which a zero-width space breaks.
 */
const asText = (text: string) =>
  text
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(/@|\](?=\()/g, "$&\u200b");

/** Posts in the form that Slack's incoming webhooks take. The address is a secret, so no error repeats it. */
export async function postToWebhook(sealedUrl: string, text: string): Promise<void> {
  const response = await fetch(unseal(sealedUrl), {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ text: asText(text), mrkdwn: false, unfurl_links: false, unfurl_media: false }),
    redirect: "manual",
    signal: AbortSignal.timeout(patienceMs),
  }).catch(() => {
    throw new Refusal("The webhook could not be reached. Check its address.");
  });
  await response.body?.cancel();
  if (!response.ok) throw new Refusal(`The webhook answered with status ${response.status}. Check its address.`);
}
