import { Meaning } from "../code.ts";
import type { Language } from "../language.ts";
import { withSupertypes } from "../typed.ts";
import { accessorOf, gradleReader, jvm } from "./jvm.ts";
import { FINAL_TYPES, library, PRIMITIVES, SUPERTYPES } from "./library.ts";

export const java: Language = {
  ...jvm,
  name: "java",
  extensions: [".java"],
  manifests: /^(pom\.xml|(build|settings)\.gradle(\.kts)?|gradle\.properties|libs\.versions\.toml)$/,
  async reader(fileName) {
    if (fileName.endsWith(".java")) return (await import("./reader.ts")).readJava;
    return fileName === "pom.xml" ? (await import("./maven.ts")).readPom : gradleReader();
  },
  library,
  conversions: Object.assign(withSupertypes(SUPERTYPES), PRIMITIVES),
  finalTypes: FINAL_TYPES,
  neverNull: ["boolean", "byte", "char", "short", "int", "long", "float", "double"],

  // Kotlin's properties, a record's components and Lombok's fields all have methods that no source spells out.
  missingMember(owner, name, meaning, resolver) {
    if (meaning !== Meaning.function) return undefined;
    const bases = resolver.lineage(owner).filter((base) => base.kind === "outside");
    const mayBeInherited = bases.some(
      (base) => !["Object", "Any", "Serializable", "Record"].includes(base.name.replace(/.*\./, "")),
    );
    const stem = /^(?:get|set|is)([A-Z].*)/.exec(name)?.[1];
    const names = stem ? [stem.charAt(0).toLowerCase() + stem.slice(1), name, `is${stem}`, stem] : [name];
    const found = accessorOf(resolver, owner, names, Meaning.value)?.filter(
      (field) =>
        field.kind === "symbol" &&
        (field.symbol.file.language.name === "kotlin" || bases[0]?.name === "Record" || (stem && !mayBeInherited)),
    );
    return found?.length ? found : undefined;
  },
};
