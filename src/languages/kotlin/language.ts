import { Meaning } from "../code.ts";
import { accessorOf, gradleReader, jvm } from "../java/jvm.ts";
import { FINAL_TYPES } from "../java/library.ts";
import type { Language } from "../language.ts";
import { nearestCopies } from "../linking/copies.ts";
import { withInheritedDefaults } from "./defaults.ts";
import { BUILTINS, CONVERSIONS, library } from "./library.ts";

export const kotlin: Language = {
  ...jvm,
  name: "kotlin",
  extensions: [".kt", ".kts"],
  async reader(fileName) {
    return fileName.endsWith(".gradle.kts") ? gradleReader() : (await import("./reader.ts")).readKotlin;
  },
  library,
  builtins: BUILTINS,
  conversions: CONVERSIONS,
  finalTypes: [...FINAL_TYPES, "KClass", "Regex", "Pair"],
  reachableCallees: (callees, args, resolver) =>
    nearestCopies(withInheritedDefaults(callees, args, resolver), args, resolver),

  // Java's getters and setters are properties. Only an assignment asks for a value alone.
  missingMember(owner, name, meaning, resolver) {
    if (meaning & Meaning.function || !(meaning & Meaning.value)) return undefined;
    const isWritten = meaning === Meaning.value;
    const isQuestion = /^is[A-Z]/.test(name);
    const stem = isQuestion ? name.slice(2) : name.charAt(0).toUpperCase() + name.slice(1);
    const getter = isQuestion ? "is" : "get";
    const names = [stem, stem.toUpperCase()].map((end) => (isWritten ? "set" : getter) + end);
    return accessorOf(resolver, owner, names, Meaning.function, isWritten ? 1 : 0);
  },
};
