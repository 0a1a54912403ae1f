import type { Clear, Compaction, Revert, Shake } from "@wheelhouse/core/conversation/entry";

export const Divider = (_props: { id: string; seq: number; event: Clear | Compaction | Revert | Shake }) => null;
