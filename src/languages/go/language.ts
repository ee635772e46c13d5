import type { Language } from "../language.ts";
import { folderOf } from "../linking/project.ts";
import { satisfactionEdges } from "./interfaces.ts";
import { namespaceKey, packageByOwnName, packageListings, resolveImport } from "./packages.ts";

const BUILTINS = `any append bool byte cap clear close comparable complex complex64 complex128 copy delete error float32
  float64 imag int int8 int16 int32 int64 len make max min new panic print println real recover rune string uint uint8
  uint16 uint32 uint64 uintptr`;

export const go: Language = {
  name: "go",
  implicitInterfaces: true,
  extensions: [".go"],
  manifests: /^go\.mod$/,
  reader: async (fileName) =>
    fileName === "go.mod" ? (await import("./manifest.ts")).readGoMod : (await import("./reader.ts")).readGo,
  extensionMembers: true,
  orderedLocals: true,
  capitalFunctions: true,
  builtins: new Set(BUILTINS.split(/\s+/)),
  // "@key" and "@element" are the two variables of a range clause.
  library: {
    Array: { "@element @index": "0" },
    map: { "@key": "0", "@element @index": "1" },
    "chan Seq": { "@key": "0" },
    Seq2: { "@key": "0", "@element": "1" },
    Pointer: { "Load Swap": "0" },
    "": {
      "make new": "T",
      "append min max slices.Clone slices.Compact slices.Concat slices.Delete slices.Insert maps.Clone cmp.Or": "A",
      "sync.OnceValue sync.OnceValues": "A",
      "slices.Values maps.Values": "Seq<E>",
      "slices.All slices.Backward": "Seq2<?,E>",
    },
  },
  namespaceKey,
  extensionKey: (path, typeName) => `${folderOf(path)} ${typeName}`,
  resolveModule: resolveImport,
  submodule: packageByOwnName,
  listings: packageListings,
  moreEdges: satisfactionEdges,
};
