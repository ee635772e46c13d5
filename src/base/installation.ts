import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

const load = createRequire(import.meta.url);

export const PACKAGE_ROOT = path.dirname(load.resolve("#package"));
export const VERSION: string = load("#package").version;

/** A file that the build made, such as "loregate.js" or "assets/o200k_base.bin". */
export function builtFile(name: string): string {
  return path.join(PACKAGE_ROOT, "dist", name);
}

/** Each file that a shell could start by this name, in the order of the PATH. */
export function programsOnPath(name: string): string[] {
  const names = process.platform === "win32" ? [`${name}.exe`, `${name}.cmd`] : [name];
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .flatMap((folder) => names.map((file) => path.join(folder, file)))
    .filter((file) => existsSync(file));
}
