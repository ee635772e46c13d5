import { posix } from "node:path";
import { Meaning } from "../code.ts";
import type { Language } from "../language.ts";
import { existingNamespace } from "../linking/names.ts";
import { folderOf } from "../linking/project.ts";
import { NOTHING, outside } from "../linking/values.ts";

export const php: Language = {
  name: "php",
  extensions: [".php"],
  manifests: /^composer\.json$/,
  reader: async (fileName) =>
    fileName === "composer.json" ? (await import("./manifest.ts")).readComposer : (await import("./reader.ts")).readPhp,
  orderedLocals: true,
  dottedNamespaces: "flat",
  constructorName: "__construct",
  library: {
    "*": { "@element @index": "last" },
    "": {
      array_map: "(F) Array<R>",
      "array_filter array_values array_reverse array_unique array_slice iterator_to_array": "(E) Array<E>",
      "array_pop array_shift array_first array_last array_find current reset end": "(E) E",
      "usort uasort array_walk array_any array_all": "(E,E)",
      array_merge: "Array<Either<E,F>>",
    },
  },
  // A specifier is a namespace, or "/" and a path from the file's folder.
  resolveModule(specifier, file, resolver) {
    if (!specifier.startsWith("/")) return existingNamespace(resolver, specifier, file) ?? outside(specifier);
    const path = posix.join(folderOf(file.path), specifier);
    return resolver.project.file(path) ? [{ kind: "module", path, language: file.language }] : NOTHING;
  },
  // Functions and constants fall back to the global namespace.
  unboundName(name, viewer, resolver) {
    const found = resolver.ownMember({ kind: "namespace", key: "", viewer }, name, Meaning.any);
    return found?.[0]?.kind === "symbol" ? found : undefined;
  },
};
