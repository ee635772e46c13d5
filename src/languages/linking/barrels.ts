// An index file may pass on thousands of modules with `export *`. Asking each of them for each imported name would cost the
// square, in time and in recorded lookups. So the names of such a file are put in a table once, without recording, and an
// asker records two keys instead: that any file exports its name, and that any re-export changes.
import type { ExpressionId } from "../code.ts";
import { exportedNameKey, REEXPORTS_KEY } from "../keys.ts";
import type { FileScope, Resolver } from "./model.ts";

/** Up to so many, each is simply asked. */
const FEW_REEXPORTS = 64;

/** By name, the re-exports that may give it. Undefined where one of them is no plain module. */
const tables = new WeakMap<FileScope, Map<string, ExpressionId[]> | undefined>();

/** Those of a scope's re-exports that are worth asking for a name, in their order. */
export function reexportsGiving(
  resolver: Resolver,
  scope: FileScope,
  all: ExpressionId[],
  name: string,
): ExpressionId[] {
  if (all.length <= FEW_REEXPORTS || scope.file.language.submodule) return all;
  const { tracker } = resolver.project;
  if (!tables.has(scope))
    tables.set(
      scope,
      tracker.unrecorded(() => tableOf(resolver, scope, all)),
    );
  tracker.lookUp(exportedNameKey(name));
  tracker.lookUp(REEXPORTS_KEY);
  const table = tables.get(scope);
  return table ? (table.get(name) ?? []) : all;
}

function tableOf(resolver: Resolver, barrel: FileScope, all: ExpressionId[]): Map<string, ExpressionId[]> | undefined {
  const table = new Map<string, ExpressionId[]>();
  for (const id of all) {
    const seen = new Set([barrel]);
    const sources = [...resolver.value(barrel.file, id)];
    for (const source of sources) {
      if (source.kind === "outside") continue;
      if (source.kind !== "module") return undefined;
      const scope = resolver.project.exportsOf(source.path);
      if (!scope || seen.has(scope)) continue;
      seen.add(scope);
      for (const name of scope.bindings.keys()) if (!table.get(name)?.push(id)) table.set(name, [id]);
      for (const next of scope.data.reexports ?? []) sources.push(...resolver.value(scope.file, next));
    }
  }
  return table;
}
