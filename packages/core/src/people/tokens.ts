import { randomBytes } from "node:crypto";
import { db } from "@wheelhouse/db";
import { hashOf } from "../blobs/store.ts";
import { announce } from "../events/changes.ts";
import { Refusal } from "../refusal.ts";
import { addPerson, changeTeam, emailAddress, hasOwner } from "./team.ts";

/** Only its hash is stored, so this is the one time that the token can be shown. */
export async function createToken(userId: string, name: string): Promise<string> {
  const token = `wh_${randomBytes(32).toString("base64url")}`;
  await db.apiToken.create({ data: { userId, name, hash: hashOf(token) } });
  await announce({ topic: "people" });
  return token;
}

export async function revokeToken(userId: string, id: string): Promise<void> {
  const { count } = await db.apiToken.deleteMany({ where: { id, userId } });
  if (count === 0) throw new Refusal("You have no such token.", "NOT_FOUND");
  await announce({ topic: "people" });
}

export const holderOfToken = async (token: string): Promise<string | undefined> =>
  (await db.apiToken.findUnique({ where: { hash: hashOf(token) } }))?.userId;

/** For `wheelhouse token`, on the server's host. On a server with no owner, that person becomes it. */
export async function tokenForEmail(address: string): Promise<string> {
  const email = emailAddress.safeParse(address).data;
  if (!email) throw new Refusal(`"${address}" is not an email address. Use one such as name@example.com.`);
  const person = await changeTeam(async (tx) => {
    const known = await tx.user.findFirst({ where: { email, removedAt: null } });
    if (known) return known;
    if (await hasOwner(tx)) {
      throw new Refusal(`Nobody on the team has the address ${email}. Invite them in Settings → People.`, "NOT_FOUND");
    }
    return addPerson(tx, { name: email.slice(0, email.indexOf("@")), email, role: "owner" });
  });
  return createToken(person.id, "Command line");
}
