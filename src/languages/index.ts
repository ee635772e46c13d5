import { languageFor } from "./registry.ts";

export { changedKeys, listings } from "./changes.ts";
export { createLinker } from "./linking/linker.ts";

/** The language of a source file or a manifest. */
export function languageOf(fileName: string): string | undefined {
  return languageFor(fileName)?.name;
}
