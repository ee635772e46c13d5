import type { Workspace } from "./facts.ts";
import { extendedBy } from "./linking/conventions.ts";
import { type Linker, linkerOver } from "./linking/linker.ts";
import type { Convention } from "./linking/model.ts";
import { TrackedProject } from "./linking/project.ts";
import { languageFor } from "./registry.ts";

export { changedKeys, listings } from "./changes.ts";

export function createLinker(workspace: Workspace, conventions: readonly Convention[] = []): Linker {
  return linkerOver(new TrackedProject(workspace, extendedBy(conventions, languageFor)), conventions);
}

/** The language of a source file or a manifest. */
export function languageOf(fileName: string): string | undefined {
  return languageFor(fileName)?.name;
}
