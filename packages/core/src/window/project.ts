import { hashOf } from "../blobs/store.ts";
import type { Entry, Reply } from "../conversation/entry.ts";
import type { ModelRequest } from "../models/types.ts";
import { isBreak, readBreaks } from "./breaks.ts";
import { briefingItem, colleagueItem, messageItem, noteItem, replyItem, resultsItem } from "./items.ts";
import { addSizes, textSize } from "./size.ts";
import { joinParts, systemParts } from "./system-prompt.ts";
import type { Item, View, Window } from "./types.ts";

/** Providers add a preamble of their own when a request has tools. */
const toolPreamble = { tokens: 0, tokensAtMost: 1000 };

function emptyWindow(path: readonly Entry[], view: View): Window {
  const breaks = readBreaks(path);
  const system = systemParts(view, breaks.briefing?.body);
  const tools = JSON.stringify(view.tools);
  return {
    view,
    breaks,
    system,
    fingerprint: hashOf(`${view.model}\n${tools}\n${joinParts(system)}`).slice(0, 12),
    items: [],
    size: addSizes([toolPreamble, textSize(tools), ...system.map(({ text }) => textSize(text))]),
    covers: { length: 0 },
  };
}

function push(window: Window, item: Item | undefined) {
  if (!item) return;
  window.items.push(item);
  window.size = addSizes([window.size, item]);
}

function closeStep(window: Window) {
  if (window.open) push(window, resultsItem(window.open, window.breaks, "Interrupted: the turn ended first."));
  window.open = undefined;
}

function addReply(window: Window, seq: number, reply: Reply) {
  if (reply.agent.id !== window.view.agent.id) return push(window, colleagueItem(seq, reply));
  const samePrefix = reply.fingerprint === window.fingerprint;
  push(window, replyItem(seq, reply, samePrefix && seq > window.breaks.reasoningAfter));
  if (reply.usage && samePrefix && seq > window.breaks.lastSeq) {
    const tokens = reply.usage.input + reply.usage.output;
    window.size = { tokens, tokensAtMost: tokens };
  }
  const calls = reply.parts.filter((part) => part.type === "tool-call");
  if (calls.length > 0) window.open = { seq, calls, results: [] };
}

function add(window: Window, entry: Entry) {
  const { seq, body } = entry;
  if (body.type === "result") {
    if (!window.open) return;
    window.open = { ...window.open, results: [...window.open.results, { ...entry, body }] };
    if (window.open.results.length === window.open.calls.length) closeStep(window);
    return;
  }
  closeStep(window);
  switch (body.type) {
    case "message":
      return push(window, messageItem(seq, body, window.view, window.breaks));
    case "reply":
      return addReply(window, seq, body);
    case "note":
      return push(window, noteItem(seq, `${body.title}\n${body.text}`));
    case "briefing":
      window.briefing = body;
      return seq > (window.breaks.briefing?.seq ?? 0) ? push(window, briefingItem(seq, body)) : undefined;
    case "end":
      return body.outcome === "stopped"
        ? push(window, noteItem(seq, `The turn ended early. ${body.reason}`))
        : undefined;
  }
}

const isSameView = (a: View, b: View) =>
  a.model === b.model &&
  a.agent.id === b.agent.id &&
  a.agent.name === b.agent.name &&
  a.agent.instructions === b.agent.instructions &&
  a.tools.length === b.tools.length &&
  a.tools.every((tool, index) => tool === b.tools[index]);

function canExtend({ covers, view: earlierView }: Window, path: readonly Entry[], view: View): boolean {
  if (path[covers.length - 1] !== covers.last || !isSameView(earlierView, view)) return false;
  return !path.slice(covers.length).some(({ body }) => isBreak(body) || body.type === "briefing");
}

/**
 * The one projection of a path to what an agent is sent. It is pure. An `earlier` window never changes the result; it
 * only spares the work for the entries that it covers.
 */
export function projectWindow(path: readonly Entry[], view: View, earlier?: Window): Window {
  const base = earlier && canExtend(earlier, path, view) ? earlier : emptyWindow(path, view);
  const window = { ...base, items: base.items.slice(), covers: { length: path.length, last: path.at(-1) } };
  for (const entry of path.slice(base.covers.length)) add(window, entry);
  return window;
}

export function requestOf({ system, items, open, breaks, view }: Window): ModelRequest {
  const all = open ? [...items, resultsItem(open, breaks, "Still running.")] : items;
  return { system: joinParts(system), messages: all.map(({ message }) => message), tools: view.tools };
}
