import type { Language } from "../language.ts";
import { constantOfGem, fileListing, resolveModule } from "./files.ts";
import { findMember, namespaceKey, overrides } from "./members.ts";

export const ruby: Language = {
  name: "ruby",
  bareMethodCalls: true,
  extensions: [".rb", ".rake", ".ru", ".gemspec"],
  reader: async () => (await import("./reader.ts")).readRuby,
  orderedLocals: true,
  constructorName: "initialize",
  namespaceKey,
  resolveModule,
  listings: (path) => [fileListing(path)],
  unboundName: constantOfGem,
  missingMember: findMember,
  moreEdges: overrides,
};
