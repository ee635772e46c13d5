import { Flag } from "../code.ts";
import type { Language } from "../language.ts";
import { nearestCopies } from "../linking/copies.ts";
import { isFunction, shortName } from "../linking/values.ts";
import { CALL_MEMBER, CONSTRUCTOR } from "../typed.ts";
import { typeOfArgument } from "./arguments.ts";
import { CONVERSIONS, FINAL_TYPES, library, VALUE_TYPES } from "./library.ts";
import { COLLECTION, INDEXER } from "./names.ts";
import { namespaceKey, projectEdges, projectListings, throughGlobalUsings } from "./projects.ts";

export const csharp: Language = {
  name: "csharp",
  extensions: [".cs"],
  manifests: /\.csproj$|^Directory\.Build\.props$/,
  async reader(fileName) {
    return fileName.endsWith(".cs")
      ? (await import("./reader.ts")).readCSharp
      : (await import("./manifest.ts")).readProject;
  },
  implicitThis: true,
  overloads: true,
  orderedLocals: true,
  extensionMembers: true,
  capitalFunctions: true,
  exactGenerics: true,
  dottedNamespaces: "nested",
  constructorName: CONSTRUCTOR,
  callMember: CALL_MEMBER,
  operatorMembers: { element: "GetEnumerator", index: INDEXER },
  stringType: "string",
  topTypes: ["object"],
  library,
  conversions: CONVERSIONS,
  finalTypes: FINAL_TYPES,
  neverNull: VALUE_TYPES,
  neverInferred: ["null", COLLECTION, "Span", "ReadOnlySpan"],
  untypedParameter: typeOfArgument,
  namespaceKey,
  listings: projectListings,
  moreEdges: projectEdges,
  unboundName: throughGlobalUsings,

  resolveModule: (key, viewer) => [{ kind: "namespace", key, viewer }],

  reachableCallees(callees, args, resolver) {
    const named = callees.filter((callee) => callee.kind !== "symbol" || !(callee.symbol.flags & Flag.explicit));
    return nearestCopies(named, args, resolver);
  },

  outsideType: (type) => (/^(Expression|Nullable)$/.test(shortName(type)) ? type.args?.[0] : undefined),

  missingMember(owner, name) {
    if (owner.kind === "symbol") return name === "Invoke" && isFunction(owner.symbol) ? [owner] : undefined;
    // A nullable struct is read as the struct itself.
    return name === "Value" && owner.kind === "instance" && /^(struct|enum)$/.test(owner.symbol.kind)
      ? [owner]
      : undefined;
  },
};
