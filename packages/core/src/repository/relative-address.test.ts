import { expect, test } from "vitest";
import { resolveRelativeAddress } from "./relative-address.ts";

test.each([
  ["https://me@example.com:8443/team/shop.git", "../lib.git", "https://me@example.com:8443/team/lib.git"],
  ["https://example.com/team/shop/", "../../other/lib", "https://example.com/other/lib"],
  ["https://example.com/shop.git", "./lib.git", "https://example.com/shop.git/lib.git"],
  ["git@example.com:team/shop.git", "../../other/lib.git", "git@example.com:other/lib.git"],
  ["git@example.com:/srv/shop.git", "../lib.git", "git@example.com:/srv/lib.git"],
  ["git@[2001:db8::1]:shop.git", "../lib.git", "git@[2001:db8::1]:lib.git"],
  ["ssh://git@example.com:22/shop.git", "../lib.git", "ssh://git@example.com:22/lib.git"],
])("from %s, %s is %s", (repository, relative, address) => {
  expect(resolveRelativeAddress(repository, relative)).toBe(address);
});

test.each([
  ["https://example.com/shop.git", "../../example.org/lib.git"],
  ["https://example.com/shop.git", "https://example.org/lib.git"],
  ["https://example.com/shop.git", "../%2e%2e/lib.git"],
  ["https://example.com/shop.git", "/srv/lib.git"],
  ["git@example.com:shop.git", "../../lib.git"],
  ["git@example.com:shop.git", "../-option"],
  ["/srv/a:b/shop", "../lib"],
  ["file:///srv/shop", "../lib"],
])("from %s, %s leads nowhere", (repository, relative) => {
  expect(resolveRelativeAddress(repository, relative)).toBeUndefined();
});
