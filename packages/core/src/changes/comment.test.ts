import { findMentions } from "@wheelhouse/commands";
import { expect, test } from "vitest";
import { commentMessage } from "./comment.ts";

test.each(["@Input() name", "``` @ops", "~~~ @ops", "x ```` @ops ```"])(
  "only a comment's own words mention anyone, never the quoted %s",
  (code) => {
    for (const path of ["a @ops.ts", "a`\n\n@ops"]) {
      const message = commentMessage({ path, line: 3, removed: false, code, text: "@reviewer is this right?" });
      expect(findMentions(message)).toEqual(["reviewer"]);
      expect(message).toContain(`\n${code}\n`);
    }
  },
);
