import { expect, test } from "vitest";
import keywords from "../fixtures/keywords.json";
import lines from "../fixtures/lines.json";
import sources from "../fixtures/sources.json";
import templates from "../fixtures/templates.json";
import { expandTemplate, findKeywords, parseLine, readCatalog, withoutBodies } from "./index.ts";

const { catalog } = readCatalog(sources);
const inBrowser = JSON.parse(JSON.stringify(withoutBodies(catalog)));

test.each(lines)("the line $line parses as labelled, on the server and in the browser", ({ line, expected }) => {
  const { args, suggestions, ...fields } = expected;
  const parsed = parseLine(line, catalog);
  expect(parsed).toMatchObject(fields);
  if (args) expect(parsed.args).toEqual(Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null)));
  if (suggestions) expect(parsed.suggestions).toEqual(expect.arrayContaining(suggestions));
  expect(parseLine(line, inBrowser)).toEqual(parsed);
});

test.each(templates)("the template $body expands as labelled", ({ body, argText, options, expected }) => {
  expect(expandTemplate(body, argText, options)).toBe(expected);
});

test.each(keywords)("the keywords in $text are as labelled", ({ text, expected }) => {
  expect(findKeywords(text)).toEqual(expected);
});
