import { type Expression, Flag, Op } from "../code.ts";
import type { Language } from "../language.ts";
import { calleesOf } from "../linking/calls.ts";
import { nearestCopies } from "../linking/copies.ts";
import { parameterType } from "../linking/overloads.ts";
import { each, isFunction, NOTHING, shortName } from "../linking/values.ts";
import { CALL_MEMBER, CONSTRUCTOR } from "../typed.ts";
import { CONVERSIONS, FINAL_TYPES, library, VALUE_TYPES } from "./library.ts";
import { INDEXER } from "./names.ts";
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

  // The holder of an `out var` has the call as its value, and no parameters.
  untypedParameter(holder, position, resolver) {
    const { file } = holder;
    if (resolver.project.header(holder).parameters) return NOTHING;
    const call = file.code.expressions[resolver.project.valueOf(holder) ?? 0] as Expression;
    if (call[0] !== Op.call) return NOTHING;
    return each(calleesOf(resolver, file, call), (callee) => {
      if (callee.kind === "symbol") return parameterType(resolver, callee, position + (callee.extended ? 1 : 0));
      const isLookUp = callee.kind === "outside" && /\.Try(GetValue|Remove|Dequeue|Peek|Pop|Take)$/.test(callee.name);
      return (isLookUp && callee.receiver?.args?.at(-1)) || NOTHING;
    });
  },
};
