import type { Language } from "../language.ts";
import { CONSTRUCTOR, overridesOutsideClasses, reachableCallees } from "./functions.ts";
import { fileListing, resolveModule } from "./includes.ts";

/** A `.h` file may hold C++, so C has all of that language's rules too. */
export const c: Language = {
  name: "c",
  family: "c",
  extensions: [".c", ".h"],
  reader: async () => (await import("./reader.ts")).readC,
  implicitThis: true,
  overloads: true,
  extensionMembers: true,
  orderedLocals: true,
  capitalFunctions: true,
  dottedNamespaces: "nested",
  constructorName: CONSTRUCTOR,
  // "@target" is what `*` and `->` reach.
  library: {
    "Pointer unique_ptr shared_ptr optional iterator": { "@target @index @element value": "0", get: "Pointer<0>" },
    "vector deque list array span set unordered_set": {
      "@index @element at front back": "0",
      "begin end": "iterator<0>",
    },
    "map unordered_map": { "@index at": "1", "@element": "pair<0,1>", "find begin lower_bound": "iterator<pair<0,1>>" },
    pair: { first: "=0", second: "=1" },
    "queue stack priority_queue": { "front back top": "0" },
    weak_ptr: { lock: "shared_ptr<0>" },
    "": { "std.move std.forward": "A" },
  },
  resolveModule,
  listings: (path) => [fileListing(path)],
  reachableCallees,
  moreEdges: overridesOutsideClasses,
};
