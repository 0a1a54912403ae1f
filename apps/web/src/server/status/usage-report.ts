import { spaceCap, spent } from "@wheelhouse/core/budget/caps";
import { formatMoney } from "@wheelhouse/core/budget/money";
import { spaceUsage } from "@wheelhouse/core/usage/queries";
import {
  addUp,
  caveatsOf,
  counted,
  formatCost,
  formatShare,
  type Group,
  largest,
  totalsCells,
  totalsColumns,
} from "@wheelhouse/core/usage/totals";
import type { InConversation } from "../access.ts";
import { literal, table } from "./markdown.ts";

const rowsAtMost = 12;

// Names are cut so that a phone has room for the cost beside them. A model's cost is never the long "$1 + unknown".
const nameOf = (label: string, mark = ""): string => literal(label, 24 - mark.length) + mark;
/** Models differ at the end of their names. */
const modelNameOf = (label: string): string => literal(label.length > 28 ? `…${label.slice(-27)}` : label);

type Naming = { own?: { key: string; mark: string }; name?: typeof nameOf };

/** The group with the key `own` comes first, however little it cost. */
function tableOf(title: string, groups: Group[], { own, name = nameOf }: Naming): string {
  const { shown, rest } = largest(
    groups.filter(({ key }) => key !== own?.key),
    rowsAtMost,
  );
  const rows = [...groups.filter(({ key }) => key === own?.key), ...shown].map(({ key, label, totals }) => [
    name(label, key === own?.key ? ` (${own.mark})` : ""),
    ...totalsCells(totals),
  ]);
  if (rest.length > 0) rows.push([`${rest.length} others`, ...totalsCells(addUp(rest.map(({ totals }) => totals)))]);
  return table([title, ...totalsColumns], rows);
}

export async function usageReport({ space, conversationId, person }: InConversation): Promise<string> {
  const cap = spaceCap(space);
  const [usage, thisMonth] = await Promise.all([spaceUsage(space.id), spent(cap.account)]);
  const total = addUp(usage.model.map(({ totals }) => totals));
  if (total.calls === 0) return `This space has made no model call yet. Its monthly cap is ${formatMoney(cap.limit)}.`;
  const hits = `${formatShare(total.cacheRead, total.input)} of the input came from the cache`;
  // Calls without a price count towards no cap, and a bare $0.00 would pass them off as free.
  const used = thisMonth === 0 && total.unpriced > 0 ? "Nothing" : formatMoney(thisMonth);
  return [
    `Total for this space: **${formatCost(total)}** in ${counted(total.calls, "model call")}; ${hits}. ` +
      `${used} counts towards this month's cap of ${formatMoney(cap.limit)}.`,
    ...caveatsOf(total),
    tableOf("Conversation", usage.conversation, { own: { key: conversationId, mark: "this one" } }),
    tableOf("Person", usage.person, { own: { key: person.id, mark: "you" } }),
    tableOf("Model", usage.model, { name: modelNameOf }),
  ].join("\n\n");
}
