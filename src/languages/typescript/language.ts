import type { Language } from "../language.ts";
import { CALL_MEMBER, CONSTRUCTOR } from "../typed.ts";
import { resolveModule } from "./modules.ts";
import { literalOverrides, missingMember, operator, outsideType, reachableCallees } from "./semantics.ts";
import { BUILTINS, LIBRARY } from "./standard-library.ts";

const MANIFESTS = /^(package|[jt]sconfig(\.[\w.-]+)?)\.json$/;

export const typescript: Language = {
  name: "typescript",
  extensions: [".ts", ".tsx", ".mts", ".cts"],
  reader: async (fileName) =>
    MANIFESTS.test(fileName) ? (await import("./manifest.ts")).readManifest : (await import("./reader.ts")).readScript,
  constructorName: CONSTRUCTOR,
  callMember: CALL_MEMBER,
  stringType: "string",
  builtins: BUILTINS,
  library: LIBRARY,
  conversions: { string: [], number: [], boolean: [] },
  finalTypes: ["string", "number", "boolean"],
  resolveModule,
  missingMember,
  operator,
  outsideType,
  reachableCallees,
  moreEdges: literalOverrides,
};

export const javascript: Language = {
  ...typescript,
  name: "javascript",
  looseArguments: true,
  family: typescript.name,
  extensions: [".js", ".jsx", ".mjs", ".cjs"],
  manifests: MANIFESTS,
};
