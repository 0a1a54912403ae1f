type Endpoint = "sign-in" | "sign-out" | "join" | "change-password" | "oidc";

export async function postAuth(endpoint: Endpoint, body: object): Promise<Response> {
  const response = await fetch(`/api/auth/${endpoint}`, { method: "POST", body: JSON.stringify(body) }).catch(() => {
    throw new Error("The server cannot be reached. Check the connection and try again.");
  });
  if (!response.ok) throw new Error((await response.json()).message);
  return response;
}

/** The socket keeps the cookie that it opened with, so a change of session takes a new page. */
export async function changeSession(endpoint: Endpoint, body: object, path?: string): Promise<void> {
  await postAuth(endpoint, body);
  if (path) location.replace(path);
  else location.reload();
}
