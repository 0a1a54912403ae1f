import { expect, test } from "vitest";
import { fileAndShellTools, toolSchema } from "./definitions.ts";

test("models are told the public parameters, in keywords that every provider takes", () => {
  const schemas = fileAndShellTools.map(toolSchema);
  const signatures = schemas.map(({ name, inputSchema: { properties, required } }) => {
    return `${name}(${Object.keys(properties).map((key) => (required.includes(key) ? key : `${key}?`))})`;
  });
  expect(signatures).toEqual([
    ...["read(path,offset?,limit?)", "grep(pattern,path?)", "glob(pattern)", "write(path,content)"],
    ...["edit(path,oldText,newText)", "bash(command,timeoutSeconds?)"],
  ]);
  expect(JSON.stringify(schemas)).not.toMatch(/\$schema|\$ref|exclusiveM|additionalProperties|9007199254740991/);
});
