// What a name means where a framework decides it, and no import does. The linker is handed the conventions and knows none.
//
// Most need no code here. One file offers a value under a topic and a name, and another asks for it:
//   app.component("Icon", Icon)     builder.offer("global component", "Icon", value)
//   <Icon />                        builder.provided("global component", "Icon")
import { offerListing } from "../keys.ts";
import { familyOf, type Library } from "../traits.ts";
import type { Convention, Resolver, Semantics, SourceFile, Values } from "./model.ts";
import { boundIn } from "./names.ts";
import { foldersAbove } from "./project.ts";
import { each, NOTHING } from "./values.ts";

type LanguageFinder = (path: string, dialect?: string) => Semantics | undefined;

/** Finds each language with what the conventions add to it. */
export function extendedBy(conventions: readonly Convention[], languageFor: LanguageFinder): LanguageFinder {
  const extended = new Map<Semantics, Semantics>();
  return (path, dialect) => {
    const language = languageFor(path, dialect);
    if (language && !extended.has(language)) extended.set(language, extend(language, conventions));
    return language && extended.get(language);
  };
}

function extend(language: Semantics, conventions: readonly Convention[]): Semantics {
  const parts = [language, ...conventions.flatMap(({ adds }) => adds?.[familyOf(language)] ?? [])];
  if (parts.length === 1) return language;
  const library: Library = {};
  for (const [types, rules] of parts.flatMap((part) => Object.entries(part.library ?? {})))
    library[types] = { ...library[types], ...rules };
  const missingMember: Semantics["missingMember"] = (owner, name, meaning, resolver) => {
    for (const part of parts) {
      const found = part.missingMember?.(owner, name, meaning, resolver);
      if (found) return found;
    }
    return undefined;
  };
  return { ...language, library, missingMember };
}

export function provided(resolver: Resolver, topic: string, name: string, file: SourceFile): Values {
  for (const { provides } of resolver.conventions) {
    const found = provides?.[topic]?.(name, file, resolver);
    if (found) return found;
  }
  return offered(resolver, topic, name, file);
}

/** What the files of a repository offer. Where it holds several applications, the asker's own counts. */
export function offered(resolver: Resolver, topic: string, name: string, file: SourceFile): Values {
  const scopes = resolver.project.sharing(offerListing(file.path, topic), name);
  const near = closest(scopes, file.path, (scope) => scope.file.path);
  return each(near, (scope) => boundIn(resolver, scope, name) ?? NOTHING);
}

/** Those that share the most folders with `from`. */
export function closest<T>(items: readonly T[], from: string, pathOf: (item: T) => string): readonly T[] {
  for (const folder of items.length > 1 ? foldersAbove(from) : []) {
    const inside = items.filter((item) => pathOf(item).startsWith(`${folder}/`));
    if (inside.length > 0) return inside;
  }
  return items;
}
