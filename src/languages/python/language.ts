import type { Language } from "../language.ts";
import { typesOf } from "../linking/generics.ts";
import { NOTHING, shortName } from "../linking/values.ts";
import { moduleListings, resolveModule, submodule } from "./modules.ts";
import { fixtureValue } from "./pytest.ts";
import { BUILTINS, LIBRARY } from "./standard-library.ts";

const MANIFESTS = /^(pyproject\.toml|setup\.cfg|setup\.py|requirements\.txt)$/;

export const python: Language = {
  name: "python",
  extensions: [".py", ".pyi"],
  manifests: MANIFESTS,
  reader: async (fileName) =>
    MANIFESTS.test(fileName) ? (await import("./manifest.ts")).readManifest : (await import("./reader.ts")).readPython,
  constructorName: "__init__",
  callMember: "__call__",
  operatorMembers: { index: "__getitem__", element: "__iter__", enter: "__enter__" },
  stringType: "str",
  builtins: BUILTINS,
  library: LIBRARY,
  conversions: { str: [] },
  resolveModule,
  submodule,
  listings: moduleListings,
  untypedParameter: fixtureValue,
  outsideType(type) {
    const name = shortName(type);
    if (name === "Any" || name === "object") return NOTHING;
    if (name === "type" || name === "Type") return typesOf(type.args?.[0] ?? NOTHING);
    return name === "tuple" && type.args ? [{ kind: "tuple", items: type.args }] : undefined;
  },
};
