import { expect } from "@playwright/test";
import { expectAccessible } from "./conversation.ts";

export const expectLoaded = (page) => expect(page.locator("[data-loading]")).toHaveCount(0);

export async function expectAccessibleInBothThemes(page) {
  await expectLoaded(page);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await expectAccessible(page);
  }
}

/** Starts to watch the page. What it gives lists the text of all that has moved on screen since. */
export async function watchShifts(page) {
  const moved = await page.evaluateHandle(() => {
    const texts = [];
    new PerformanceObserver((list) => {
      for (const { sources } of list.getEntries()) texts.push(...sources.map(({ node }) => node?.textContent));
    }).observe({ type: "layout-shift" });
    return texts;
  });
  return () => moved.jsonValue();
}
