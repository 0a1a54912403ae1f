import { findMentions } from "@wheelhouse/commands";

/** Every space starts with an agent of this name, so no person gets it. */
export const firstAgentName = "agent";

/** Whether `@name` in a message is read as exactly this name. */
export const isMentionable = (name: string): boolean => findMentions(`@${name}`)[0] === name;

const wordsOf = (text: string): string[] =>
  text
    .toLowerCase()
    .normalize("NFC")
    .replace(/['’]/g, "")
    .match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];

/** The first name, else the whole name, else the start of the email address, with a number if need be. */
export function freeHandle(name: string, email: string, taken: string[]): string {
  const used = new Set([firstAgentName, ...taken].map((each) => each.toLowerCase()));
  const isFree = (handle: string) => isMentionable(handle) && !used.has(handle);
  const words = wordsOf(name);
  const mailbox = wordsOf(email.split("@")[0] ?? "").join("-");
  const stem = mailbox.slice(0, 40).replace(/-$/, "") || "person";
  let handle = [words[0] ?? "", words.join("-"), words.join(""), stem].find(isFree);
  for (let number = 2; !handle; number++) handle = [`${stem}${number}`].find(isFree);
  return handle;
}
