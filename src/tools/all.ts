import type { Tool } from "./define.ts";
import { wikiGetModule } from "./wiki-get-module.ts";
import { wikiListModules } from "./wiki-list-modules.ts";

/** In the order of `tools/list`. */
export const TOOLS: readonly Tool[] = [
  // The wiki
  wikiListModules,
  wikiGetModule,
  // The graph
  // Search and packs
];
