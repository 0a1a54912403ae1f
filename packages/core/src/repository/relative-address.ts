import { addressKind } from "./address.ts";

/** The host, with its scheme, user and port, and then the path. */
const parts = /^(\w+:\/\/[^/]+\/|(?:\[[^\]]*\]|[^:[])+:\/?)(.*)$/;

/** No escapes and no options: a server must read the path as it is read here. */
const plainName = /^[\w.~+@][\w.~+@-]*$/;

/**
 * Where a submodule's address such as `../lib.git` leads from its repository's, as git has it. Undefined unless that is
 * another path on the same host, so never for a repository on the server's own disk.
 */
export function resolveRelativeAddress(repository: string, relative: string): string | undefined {
  const [, host, path] = parts.exec(repository.trim()) ?? [];
  if (addressKind(repository) === "local" || path === undefined || !/^\.\.?\//.test(relative)) return;
  const names = path.split("/").filter(Boolean);
  for (const name of relative.split("/").filter((name) => name && name !== ".")) {
    if (name === ".." ? !names.pop() : !plainName.test(name)) return;
    if (name !== "..") names.push(name);
  }
  return names.length > 0 ? host + names.join("/") : undefined;
}
