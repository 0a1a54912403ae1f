import { expect, test } from "vitest";
import { pullRequestUrl } from "./pull-request.ts";

const proposal = { base: "fix#1", branch: "w/x", title: "A & B", body: "Hi" };
const compare = "compare/fix%231...w/x?quick_pull=1&title=A+%26+B&body=Hi";

test.each([
  ["git@github.com:team/shop.git", `https://github.com/team/shop/${compare}`],
  ["ssh://git@ssh.github.com:443/team/shop.git", `https://github.com/team/shop/${compare}`],
  ["http://me@git.example.com:3000/team/shop.git/", `http://git.example.com:3000/team/shop/${compare}`],
  [
    "https://me@bitbucket.org/team/shop.git",
    "https://bitbucket.org/team/shop/pull-requests/new?source=w%2Fx&dest=fix%231",
  ],
  ["/srv/shop", null],
  ["file:///srv/shop", null],
])("%s leads to %s", (address, expected) => {
  expect(pullRequestUrl(address, proposal)).toBe(expected);
});

test("GitLab gets a merge request, also in a subgroup", () => {
  const url = new URL(pullRequestUrl("git@gitlab.example.com:team/web/shop.git", proposal));
  expect(url.pathname).toBe("/team/web/shop/-/merge_requests/new");
  expect(url.searchParams.get("merge_request[target_branch]")).toBe("fix#1");
});
