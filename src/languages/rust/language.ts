import type { Language } from "../language.ts";
import { NOTHING, shortName } from "../linking/values.ts";
import { macroOfPlace, moduleListings, namespaceKey, resolveModule, unboundName } from "./modules.ts";
import { EXTRACTORS, POINTERS, PRELUDE, standardLibrary } from "./standard-library.ts";
import { reachableCallees } from "./traits.ts";

export const rust: Language = {
  name: "rust",
  extensions: [".rs"],
  manifests: /^Cargo\.toml$/,
  reader: async (fileName) =>
    fileName === "Cargo.toml" ? (await import("./manifest.ts")).readCargo : (await import("./reader.ts")).readRust,
  extensionMembers: true,
  orderedLocals: true,
  stringType: "str",
  builtins: PRELUDE,
  library: standardLibrary,
  operatorMembers: { index: "index" },
  resolveModule,
  submodule: macroOfPlace,
  namespaceKey,
  unboundName,
  listings: moduleListings,
  reachableCallees,
  outsideType(type) {
    if (POINTERS.has(shortName(type))) return type.args?.[0] ?? NOTHING;
    return EXTRACTORS.has(shortName(type)) && /^(axum|actix_web|rocket)\b/.test(type.name) ? type.args?.[0] : undefined;
  },
};
