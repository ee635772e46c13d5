import { useProxy } from "../base/network/use-proxy.ts";

/** What each launcher in dist/ runs. */
export async function start(entry: string): Promise<void> {
  useProxy();
  if (entry === "updater") await import("../indexer/watch/updater-process.ts");
  else if (entry === "analysis-worker") await import("../indexer/update/worker.ts");
  else await (await import("./main.ts")).main();
}
