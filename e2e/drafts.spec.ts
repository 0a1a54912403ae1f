import { expect } from "@playwright/test";
import { test } from "./support/conversation.ts";

/** Holds back the scripts that the page has yet to load. Returns the way to let them through. */
async function holdScripts(page) {
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route("**/_next/static/**/*.js", (route) => released.then(() => route.continue()));
  return release;
}

test("what is typed after the first Ctrl-K reaches the search, however late its script is", async ({ open }) => {
  const { page, composer } = await open();
  const field = page.getByRole("combobox", { name: "Search" });
  await expect(composer).toBeFocused();
  const release = await holdScripts(page);
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("never mind");
  await page.keyboard.press("Escape");
  await page.keyboard.type("Hello");
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("goak");
  for (const key of ["Backspace", "l", "Enter"]) await page.keyboard.press(key);
  release();
  await expect(field).toBeFocused();
  await page.keyboard.type(" work");
  await expect(field).toHaveValue("goal work");
  await page.keyboard.press("Escape");
  await expect(composer).toHaveValue("Hello");
});
