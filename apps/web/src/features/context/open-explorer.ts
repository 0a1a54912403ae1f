import type { Named } from "@wheelhouse/core/conversation/entry";
import { openTab } from "../conversation/tabs.ts";

export const openExplorer = (spaceId: string, { id, name }: Named): void =>
  openTab(spaceId, { kind: "context", of: id, label: `Context · ${name}` });
