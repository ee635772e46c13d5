// Makes the drafts of scopes, and puts names in them. A kept scope lists its names for the linker; any other has locals.
import type { ExpressionId, Meaning } from "../code.ts";
import type { Branch, Local, ScopeDraft } from "./drafts.ts";

export function newScope(parent: ScopeDraft | undefined, outerBranch: Branch): ScopeDraft {
  const { symbol, named } = parent ?? {};
  return { parent, symbol, named, kept: undefined, index: -1, locals: undefined, variables: undefined, outerBranch };
}

export function addName(scope: ScopeDraft, name: string, value: ExpressionId, meaning: Meaning, branch: Branch): void {
  if (scope.kept) {
    scope.kept.names.push(name);
    scope.kept.values.push(value);
    return;
  }
  scope.locals ??= new Map();
  const assignments = [{ value, branch, narrows: false }];
  scope.locals.set(name, { meaning, declared: undefined, assignments, namesake: scope.locals.get(name) });
}

export function findLocal(from: ScopeDraft, name: string, meaning: Meaning): Local | undefined {
  for (let scope: ScopeDraft | undefined = from; scope; scope = scope.parent) {
    for (let local = scope.locals?.get(name); local; local = local.namesake) if (local.meaning & meaning) return local;
  }
  return undefined;
}

export const holdsMembers = ({ kept }: ScopeDraft): boolean => kept?.kind === "type" || kept?.kind === "extension";

/** The innermost kept scope. Where members need a `this.` before them, pass over those of types. */
export function keptAround(from: ScopeDraft, skipsTypes = false): ScopeDraft {
  let scope = from;
  while (!scope.kept || (skipsTypes && holdsMembers(scope))) scope = scope.parent as ScopeDraft;
  return scope;
}
