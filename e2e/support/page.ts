import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";

/** The parts of a conversation's page. */
export function partsOf(page) {
  const composer = page.getByRole("combobox", { name: "Message" });
  const transcript = page.getByRole("log", { name: "Transcript" });
  return {
    page,
    composer,
    transcript,
    running: page.getByText(/ is (working|waiting|stopping)…/),
    button: (name) => page.getByRole("button", { name, exact: true }),
    async say(text) {
      await composer.fill(text);
      await composer.press("Enter");
    },
  };
}

/** ARIA has no multi-line combobox, so axe advises against that role on a textarea. All else must pass. */
export async function expectAccessible(page) {
  // The page has no frames, so axe needs no second page in which to gather their results.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  expect(found.filter((finding) => !finding.startsWith("aria-allowed-role: <textarea"))).toEqual([]);
}
