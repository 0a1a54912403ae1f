import { expect } from "@playwright/test";
import { watchShifts } from "./screens.ts";

/** Watches one part of a page, with the rest hidden meanwhile. What it gives expects that nothing in it has moved. */
export async function watchPart(part) {
  const element = await part.elementHandle();
  const showOnly = (isOn) =>
    element.evaluate((shown, isOn) => {
      document.body.style.visibility = isOn ? "hidden" : "";
      shown.style.visibility = isOn ? "visible" : "";
    }, isOn);
  await showOnly(true);
  const moved = await watchShifts(part.page());
  return async () => {
    expect(await moved()).toEqual([]);
    await showOnly(false);
  };
}
