import type { Meter } from "@wheelhouse/core/window/meter";

export const count = (value: number): string => value.toLocaleString("en");

export const estimate = (tokens: number): string => (tokens > 0 ? `~${count(tokens)}` : "0");

export const usage = ({ tokens, estimated, limit }: Meter): string =>
  `${estimated ? estimate(tokens) : count(tokens)} of ${count(limit)} tokens`;
