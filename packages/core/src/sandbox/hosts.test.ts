import { expect, test } from "vitest";
import { allowedHostSchema, isAllowed } from "./hosts.ts";

test.each([
  ["example.com", "example.com", 443, true],
  ["example.com", "example.com", 22, false],
  ["example.com", "api.example.com", 443, false],
  ["*.example.com", "a.b.example.com", 80, true],
  ["*.example.com", "badexample.com", 443, false],
  ["example.com:8443", "example.com", 443, false],
  ["localhost:4873", "127.0.0.1", 4873, true],
  ["localhost", "localhost", 5432, false],
])("%s opens %s:%d: %s", (entry, host, port, allowed) => {
  expect(isAllowed([entry], { host, port })).toBe(allowed);
});

test("an entry is tidied, or refused with the forms that work", () => {
  expect(allowedHostSchema.parse(" *.Example.com:8443 ")).toBe("*.example.com:8443");
  for (const entry of ["", "*", "https://example.com", "a.*.com", "example.com:70000"]) {
    expect(allowedHostSchema.safeParse(entry).error.issues[0].message).toContain("Use example.com");
  }
});
