import { expect, test } from "vitest";
import { traceCommand } from "./trace-command.ts";

const repository = {
  "package.json": JSON.stringify({
    scripts: {
      pretest: "./bin/prepare",
      test: "npm run unit && npm test",
      unit: "node --import tsx unit.ts",
      start: "node app.js",
    },
  }),
  "bin/prepare": '#!/bin/sh\n# node old.js\n. "$(dirname "$0")/common.sh"\n',
  "web/package.json": JSON.stringify({ scripts: { check: "sh check.sh" } }),
  "broken/package.json": "{",
  Makefile: "include rules.mk\n.PHONY: all\nall: lint\n\n\t@python3 all.py\nserve:\n\tnode app.js\n",
  "rules.mk": "lint:\n\t-./lint.sh\n",
};
const makefiles = ["GNUmakefile", "makefile", "Makefile", "rules.mk"];

test.each([
  ["test -s out/summary.csv && grep -q done app.js", []],
  ["CI=1 timeout 60 ./check.sh fixture.js | tee log", ["check.sh"]],
  [`bash -c "python3 -W error check.py"`, ["check.py"]],
  ["npm test", ["bin/prepare", "bin/common.sh", "unit.ts"]],
  ["cd web && yarn check", ["web/check.sh"]],
  ["npm --prefix=web run check", ["web/check.sh"]],
  ["npm --prefix broken test", []],
  ["make -j4", [...makefiles, "all.py", "lint.sh"]],
  ["make lint", [...makefiles, "lint.sh"]],
])("%s goes through %j", async (command, files) => {
  const trace = await traceCommand(command, async (path) => repository[path] ?? null);
  expect([...trace.files]).toEqual(files);
});
