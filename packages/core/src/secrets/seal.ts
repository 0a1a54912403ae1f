import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { keptValue } from "../data-folder.ts";
import { Refusal } from "../refusal.ts";

let rootSecret: string | undefined;

/** One key per purpose, all derived from `WHEELHOUSE_SECRET` or the secret in the data folder. */
export function keyFor(purpose: string): Buffer {
  rootSecret ??= process.env.WHEELHOUSE_SECRET || keptValue("secret", () => randomBytes(32).toString("base64url"));
  return Buffer.from(hkdfSync("sha256", rootSecret, "", purpose, 32));
}

/** Encrypts text for the database with AES-256-GCM, as `iv.tag.data`. */
export function seal(text: string): string {
  const iv = randomBytes(12);
  const cipher = createCipheriv("aes-256-gcm", keyFor("seal"), iv);
  const data = Buffer.concat([cipher.update(text, "utf8"), cipher.final()]);
  return [iv, cipher.getAuthTag(), data].map((part) => part.toString("base64url")).join(".");
}

export function unseal(sealed: string): string {
  const [iv = "", tag = "", data = ""] = sealed.split(".");
  try {
    const decipher = createDecipheriv("aes-256-gcm", keyFor("seal"), Buffer.from(iv, "base64url"));
    decipher.setAuthTag(Buffer.from(tag, "base64url"));
    return Buffer.concat([decipher.update(data, "base64url"), decipher.final()]).toString();
  } catch {
    throw new Refusal(
      "A stored key was encrypted under another server secret. Restore the data folder's `secret` file (or WHEELHOUSE_SECRET), or enter the key again.",
      "PRECONDITION_FAILED",
    );
  }
}
