import { followWorkspace } from "../indexer/watch/follow.ts";
import type { Services } from "./http/context.ts";
import { joinCrawls } from "./join-crawls.ts";
import { keepCrawling } from "./keep-crawling.ts";
import { refreshWiki } from "./refresh-wiki.ts";

/** Starts at once, and reports its own failures. */
type Job = (services: Services) => { stop(): void | Promise<void> };

/** What runs in the background for as long as `serve` does. */
export const JOBS: readonly Job[] = [
  ({ home, settings }) => followWorkspace(home, settings),
  refreshWiki,
  keepCrawling,
  joinCrawls,
];
