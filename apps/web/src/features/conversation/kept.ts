import { createStore, useStore } from "zustand";
import { useDetails } from "./details.ts";

/**
 * Makes a `useState` for what a person has typed but not sent, which outlives the tab or the dialog that shows it. Each
 * conversation has its own value, and so has each `subject` in it.
 */
export function createKept<Value extends object | string | undefined>(untouched: Value) {
  const values = createStore<Record<string, Value>>(() => ({}));
  return function useKept(subject = "") {
    const key = `${useDetails().id}:${subject}`;
    const keep = (next: Value | ((kept: Value) => Value)) =>
      values.setState((all) => ({ [key]: typeof next === "function" ? next(all[key] ?? untouched) : next }));
    return [useStore(values, (all) => all[key] ?? untouched), keep] as const;
  };
}
