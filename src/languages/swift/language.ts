import type { Language } from "../language.ts";
import { repositoryOf } from "../linking/project.ts";
import {
  AS_ARGUMENT,
  memberByProtocol,
  moduleListings,
  protocolsOf,
  reachableCallees,
  resolveModule,
} from "./modules.ts";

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
    "Array Set": {
      "@element @index removeFirst removeLast popLast remove randomElement": "0",
      "first last": "=0",
      "forEach contains allSatisfy firstIndex removeAll": "(0)",
      "map compactMap": "(0) Array<R>",
      "filter sorted reversed dropFirst dropLast prefix suffix": "(0,0) self",
    },
    Dictionary: { "@index removeValue": "1", values: "=Array<1>", keys: "=Array<0>" },
    Result: { get: "0" },
  },
  labelledParameters: true,
  stringType: "String",
  topTypes: ["Any", "AnyObject"],
  operator: (name, operand, resolver, file) =>
    name === AS_ARGUMENT ? [operand, ...protocolsOf(operand, file.language, resolver)] : undefined,
  missingMember: (owner, name, meaning, resolver) => memberByProtocol(owner, name, meaning, swift, resolver),
  namespaceKey: repositoryOf,
  listings: moduleListings,
  resolveModule,
  reachableCallees,
};
