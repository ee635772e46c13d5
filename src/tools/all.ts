import { contextPack } from "./context-pack.ts";
import type { Tool } from "./define.ts";
import { graphGetSymbol } from "./graph-get-symbol.ts";
import { graphImpact } from "./graph-impact.ts";
import { graphNeighbors } from "./graph-neighbors.ts";
import { ragSearch } from "./rag-search.ts";
import { wikiGetDecisions } from "./wiki-get-decisions.ts";
import { wikiGetModule } from "./wiki-get-module.ts";
import { wikiListModules } from "./wiki-list-modules.ts";

/** In the order of `tools/list`. */
export const TOOLS: readonly Tool[] = [
  // The wiki
  wikiListModules,
  wikiGetModule,
  wikiGetDecisions,
  // The graph
  graphGetSymbol,
  graphNeighbors,
  graphImpact,
  // Search and packs
  ragSearch,
  contextPack,
];
