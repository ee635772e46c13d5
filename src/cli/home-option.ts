import type { Command } from "commander";
import { type Home, openHome } from "../base/home.ts";

/** The home that a command runs in, wherever --home stands. */
export function homeOf(command: Command): Home {
  return openHome(command.optsWithGlobals<{ home?: string }>().home);
}
