import { expect } from "@playwright/test";
import { expectAccessible } from "./conversation.ts";

export const expectLoaded = (page) => expect(page.locator("[data-loading]")).toHaveCount(0);

export async function expectAccessibleInBothThemes(page) {
  await expectLoaded(page);
  await page.emulateMedia({ colorScheme: "light" });
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: "dark" });
  // A theme changes only colours, which no other rule looks at.
  await expectAccessible(page, { rules: ["color-contrast", "link-in-text-block"] });
}

/** Starts to watch the page, once it has loaded. What it gives lists the text of all that has moved on screen since. */
export async function watchShifts(page) {
  await expectLoaded(page);
  const watcher = await page.evaluateHandle(async () => {
    const painted = () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    // What was still to be painted, such as a panel's own opening, is not counted.
    await painted();
    const shifts = [];
    const observer = new PerformanceObserver((list) => shifts.push(...list.getEntries()));
    observer.observe({ type: "layout-shift" });
    return async () => {
      // A shift is known only once its frame is painted.
      await painted();
      shifts.push(...observer.takeRecords());
      return shifts.flatMap(({ sources }) => sources.map(({ node }) => node?.textContent));
    };
  });
  return () => watcher.evaluate((moved) => moved());
}
