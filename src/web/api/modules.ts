// The parts of the app that load on demand.
import { useLayoutEffect } from "preact/hooks";
import { Store, useStore } from "../store.ts";
import { isConnected, request } from "./client.ts";

/** A browser remembers an import that failed until the page is reloaded, so none is tried while the server is away. */
async function serverAnswers(): Promise<void> {
  await request("session").catch(() => {});
  if (isConnected.value) return;
  await new Promise<void>((resolve) => {
    const stop = isConnected.subscribe((connected) => {
      if (!connected) return;
      stop();
      resolve();
    });
  });
}

/** A hook that gives what `load` imports: undefined until it is there, and "failed" if it cannot be had. */
export function moduleHook<Module extends object>(load: () => Promise<Module>) {
  const loaded = new Store<{ module?: Module | "failed" }>({});
  let isAsked = false;
  return (isWanted = true): Module | "failed" | undefined => {
    useLayoutEffect(() => {
      if (!isWanted || isAsked) return;
      isAsked = true;
      void serverAnswers()
        .then(load)
        .catch(() => "failed" as const)
        .then((module) => loaded.set({ module }));
    }, [isWanted]);
    return useStore(loaded).module;
  };
}
