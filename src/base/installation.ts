import { createRequire } from "node:module";
import path from "node:path";

const load = createRequire(import.meta.url);

export const PACKAGE_ROOT = path.dirname(load.resolve("#package"));
export const VERSION: string = load("#package").version;

/** A file that the build made, such as "loregate.js" or "assets/o200k_base.bin". */
export function builtFile(name: string): string {
  return path.join(PACKAGE_ROOT, "dist", name);
}
