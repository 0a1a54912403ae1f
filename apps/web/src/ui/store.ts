import { create } from "zustand";

/** A store of one value, which `set` replaces and never merges. */
export function createStore<Value>(initial: Value) {
  const useStore = create(() => initial);
  return { get: useStore.getState, set: (value: Value) => useStore.setState(value, true), useValue: () => useStore() };
}
