import type { Language } from "../language.ts";
import { repositoryOf } from "../linking/project.ts";
import { moduleListings, reachableCallees, resolveModule } from "./modules.ts";

export const swift: Language = {
  name: "swift",
  extensions: [".swift"],
  reader: async () => (await import("./reader.ts")).readSwift,
  implicitThis: true,
  overloads: true,
  extensionMembers: true,
  orderedLocals: true,
  constructorName: "init",
  library: {
    "Array Set": { "@element @index": "0", "first last": "=0", "forEach map compactMap": "(0)", filter: "(0) self" },
  },
  namespaceKey: repositoryOf,
  listings: moduleListings,
  resolveModule,
  reachableCallees,
};
