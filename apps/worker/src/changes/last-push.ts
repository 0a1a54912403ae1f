import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { replaceFile } from "../checkout/drafts.ts";
import { type Checkout, pathsOf } from "../checkout/paths.ts";

type LastPush = { commit: string; pullRequestUrl: string | null };

const fileOf = (checkout: Checkout) => join(pathsOf(checkout).state, "pushed");

export const recordPush = (checkout: Checkout, { commit, pullRequestUrl }: LastPush): Promise<void> =>
  replaceFile(fileOf(checkout), `${commit}\n${pullRequestUrl ?? ""}`);

export async function lastPush(checkout: Checkout): Promise<LastPush | undefined> {
  if (!existsSync(fileOf(checkout))) return undefined;
  const [commit = "", address] = (await readFile(fileOf(checkout), "utf8")).split("\n");
  return { commit, pullRequestUrl: address || null };
}
