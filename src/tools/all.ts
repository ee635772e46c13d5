import type { Tool } from "./define.ts";

/** In the order of `tools/list`. */
export const TOOLS: readonly Tool[] = [
  // The wiki
  // The graph
  // Search and packs
];
