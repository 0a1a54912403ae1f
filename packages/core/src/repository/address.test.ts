import { expect, test } from "vitest";
import { addressKind, branchName, repositoryAddress } from "./address.ts";

test.each([
  ["https://example.com/team/repo.git", "http"],
  ["http://example.com:8080/repo", "http"],
  ["https://team@example.com/team/_git/repo", "http"],
  ["ssh://git@example.com:2222/team/repo.git", "ssh"],
  ["ssh://[::1]/repo", "ssh"],
  ["git@example.com:team/repo.git", "ssh"],
  ["example.com:/srv/repo.git", "ssh"],
  ["/srv/my repo", "local"],
  ["  /srv/repo\n", "local"],
  ["file:///srv/repo", "local"],
])("%j is taken as an address of kind %s", (text, kind) => {
  expect(repositoryAddress.parse(text)).toBe(text.trim());
  expect(addressKind(text)).toBe(kind);
});

test.each([
  "",
  "--upload-pack=x",
  "-oOption=x:repo",
  "ssh://-oOption=x/repo",
  "git@-host:repo",
  "git@example.com:-repo",
  "ext::program",
  "fd::3",
  "https::https://example.com/repo",
  "git://example.com/repo",
  "ftp://example.com/repo",
  "file://example.com/repo",
  "https://example.com\\@other.example/repo",
  "https://example.com/a\nb",
  "../repo",
  "example.com/team/repo",
])("%j is refused", (text) => {
  expect(repositoryAddress.safeParse(text).success).toBe(false);
  expect(addressKind(text)).toBeUndefined();
});

test.each([
  "https://me:hunter2@example.com/repo",
  "ssh://me:hunter2@example.com/repo",
  "me:hunter2@example.com:repo",
  "https://ghp_hunter2@example.com/repo",
  "https://me@x.example:hunter2@example.com/repo",
])("the secret in %s is sent to the token field, and not repeated", (text) => {
  const message = repositoryAddress.safeParse(text).error?.message;
  expect(message).toContain("token field");
  expect(message).not.toContain("hunter2");
});

test("branch names follow git's rules", () => {
  const isName = (name) => branchName.safeParse(name).success;
  expect(["main", "release/1.2", "größe"].every(isName)).toBe(true);
  expect(["", "-x", "a b", "a..b", "a:b", "a/", "a.lock", "a/.b", "a*"].filter(isName)).toEqual([]);
});
