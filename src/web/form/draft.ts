import { useMemo } from "preact/hooks";
import { visit } from "../api/live.ts";
import { Store, useStore } from "../store.ts";

const drafts = new Map<string, Store<unknown>>();
visit.subscribe(() => drafts.clear());

/** What a person has typed. It outlasts its form, which goes away while they sign in again, and ends with their visit. */
export function useDraft<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const store = useMemo(() => {
    if (!drafts.has(key)) drafts.set(key, new Store<unknown>(initial));
    return drafts.get(key) as Store<Value>;
  }, [key]);
  useStore(store);
  return [store.value, (value) => store.set(value)];
}
