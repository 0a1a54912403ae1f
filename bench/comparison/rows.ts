/** Every row of the comparison, with its unit. Lower is better in each. */
export const units = {
  "first-token": "ms",
  "first-token-2000": "ms",
  "step-read": "ms",
  "step-shell": "ms",
  "burst-first-token": "ms",
  "burst-lag": "ms",
  "burst-cpu": "s",
  "burst-memory": "MiB",
  "watchers-lag": "ms",
  "open-10000": "ms",
  "fixed-prompt": "characters",
  "idle-memory": "MiB",
  "cold-start": "ms",
};

export type Row = keyof typeof units;
export type Figures = Partial<Record<Row, number>>;

export const rows = Object.keys(units) as Row[];
