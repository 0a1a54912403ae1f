import { findProgram } from "@wheelhouse/cli/programs";

export const findChromium = (): string | undefined =>
  ["chromium", "chromium-browser", "google-chrome"].map(findProgram).find(Boolean);
