import { attempt, rounded, tableOf, withUnit } from "../harness/report.ts";
import type { Start } from "../harness/server.ts";
import { startWheelhouse } from "../harness/wheelhouse.ts";
import { startOpenCode1 } from "./opencode-1.ts";
import { startOpenCode2 } from "./opencode-2.ts";
import { peerPrograms } from "./peer-programs.ts";
import { type Figures, type Row, units } from "./rows.ts";
import { scenarios } from "./scenarios.ts";

type Side = { label: string; start: Start; figures: Figures };

const side = (label: string, start: Start): Side => ({ label, start, figures: {} });

export async function compare(rows: Row[], withPeers: boolean) {
  const wheelhouse = side("Wheelhouse", startWheelhouse);
  const peers = withPeers
    ? [side(peerPrograms.one.label, startOpenCode1), side(peerPrograms.two.label, startOpenCode2)]
    : [];
  const sides = [wheelhouse, ...peers];

  // The sides take turns within a scenario, so that a slow spell of the machine meets them alike.
  for (const { name, run } of scenarios.filter((scenario) => scenario.rows.some((row) => rows.includes(row)))) {
    for (const { label, start, figures } of sides) {
      const measured = (await attempt(name, label, () => run(start))) ?? {};
      for (const [row, value] of Object.entries(measured)) console.error(`  ${row}: ${rounded(value)}`);
      Object.assign(figures, measured);
    }
  }

  const results = rows.map((name) => {
    const ours = wheelhouse.figures[name];
    // NaN when a peer failed: it might have been the better one.
    const best = Math.min(...peers.map(({ figures }) => figures[name] ?? Number.NaN));
    return {
      name,
      ours: ours === undefined ? null : rounded(ours),
      peer: Number.isFinite(best) ? rounded(best) : null,
    };
  });
  const lines = results.map(({ name, ours, peer }) => [
    `\`${name}\``,
    ...sides.map(({ figures }) => withUnit(figures[name], units[name])),
    ...(withPeers ? [ours !== null && peer ? (ours / peer).toFixed(2) : "–"] : []),
  ]);
  const heading = ["name", ...sides.map(({ label }) => label), ...(withPeers ? ["ours ÷ better peer"] : [])];
  return { results, table: tableOf(heading, lines) };
}
