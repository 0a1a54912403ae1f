import { randomUUID } from "node:crypto";

export const password = "correct horse battery";

/** A POST to one of the endpoints that set the session cookie. */
export const postAuth = (stack, endpoint, body, headers = {}) =>
  fetch(`${stack.url}/api/auth/${endpoint}`, { method: "POST", body: JSON.stringify(body), headers });

export const cookieOf = (response) => response.headers.getSetCookie()[0].split(";")[0];

/** Calls a procedure over HTTP, and returns its status with its data or its error's message. */
export async function callOverHttp(stack, type, path, input, headers = {}) {
  const json = JSON.stringify(input ?? {});
  const response = await (type === "query"
    ? fetch(`${stack.url}/api/trpc/${path}?input=${encodeURIComponent(json)}`, { headers })
    : fetch(`${stack.url}/api/trpc/${path}`, {
        method: "POST",
        body: json,
        headers: { ...headers, "content-type": "application/json" },
      }));
  const { result, error, message } = await response.json();
  return { status: response.status, data: result?.data, message: error?.message ?? message };
}

export const tokenIn = (link) => link.url.split("/").at(-1);

async function signedIn(stack, joined) {
  if (!joined.ok) throw new Error(await joined.text());
  const cookie = cookieOf(joined);
  const { data } = await callOverHttp(stack, "mutation", "account.createToken", { name: "Test" }, { cookie });
  const api = stack.client(data.token);
  return { ...(await api.account.me.query()), cookie, token: data.token, api };
}

export type Teammate = Awaited<ReturnType<typeof signedIn>>;

const owners = new WeakMap();

async function createOwner(stack) {
  const person = { name: "Owner", email: "owner@example.com" };
  if ((await stack.sql(`SELECT FROM "User"`)).length === 0) {
    return signedIn(stack, await postAuth(stack, "join", { person, password }));
  }
  // `stack.token` made the owner, who has no password: give them one through the link that a start prints.
  const token = randomUUID();
  await stack.sql(
    `INSERT INTO "Invitation" (id, hash, role, "expiresAt") VALUES ($1::text, encode(sha256($1::text::bytea), 'hex'), 'owner', now() + '1 hour')`,
    [token],
  );
  return signedIn(stack, await postAuth(stack, "join", { token, password }));
}

/** The stack's owner, made at the first call: `{ id, name, handle, email, role, api, token, cookie }`. */
export function ownerOf(stack) {
  if (!owners.has(stack)) owners.set(stack, createOwner(stack));
  return owners.get(stack);
}

/** A new person with that role, who joined by invitation. They have what `ownerOf` gives. */
export async function addPerson(stack, role, { name = role, spaceId = undefined } = {}) {
  const link = await (await ownerOf(stack)).api.invitation.create.mutate({ role, spaceId });
  const person = { name, email: `${randomUUID()}@example.com` };
  return signedIn(stack, await postAuth(stack, "join", { token: tokenIn(link), person, password }));
}

/** A browser context in which that person is signed in, and where `page.goto("/")` opens the stack. */
export async function browserOf(browser, stack, person, options = {}) {
  const context = await browser.newContext({ baseURL: stack.url, ...options });
  const [name, value] = person.cookie.split("=");
  await context.addCookies([{ name, value, url: stack.url, httpOnly: true }]);
  return context;
}
