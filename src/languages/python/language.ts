import type { Language } from "../language.ts";
import { moduleListings, resolveModule, submodule } from "./modules.ts";
import { fixtureValue } from "./pytest.ts";
import { missingMember, operator, outsideType } from "./semantics.ts";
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
  operatorMembers: { index: "__getitem__" },
  stringType: "str",
  builtins: BUILTINS,
  library: LIBRARY,
  conversions: { str: [], bool: ["int", "float"], int: ["float"], float: [] },
  keepsTiedSignatures: true,
  resolveModule,
  submodule,
  listings: moduleListings,
  untypedParameter: fixtureValue,
  outsideType,
  operator,
  missingMember,
};
