import { count, estimate } from "@wheelhouse/core/compaction/figures";
import type { Meter } from "@wheelhouse/core/window/meter";

export const usage = ({ tokens, estimated, limit }: Meter): string =>
  `${estimated ? estimate(tokens) : count(tokens)} of ${count(limit)} tokens`;
