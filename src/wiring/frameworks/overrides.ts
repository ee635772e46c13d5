// A method that overrides one of a library is called by that library.
import type { SourceFile } from "../../languages/linking/model.ts";
import { ANY_NAME, defineFramework } from "../framework.ts";
import { definitionOf } from "../toolkit/declaration.ts";

const SAYS_NOTHING = /^([oO]bject|Any|Serializable|Record|Enum)$/;
/** C# says `override` only of a class's method. */
const INTERFACE = /^I[A-Z]/;

const known = new WeakMap<SourceFile, Set<string>>();

/** The names of the definitions that have an annotation or say `override`. No other can count. */
function markedNames(file: SourceFile): Set<string> {
  const names =
    known.get(file) ??
    new Set(
      file.code.symbols.flatMap(({ definition = -1, decorators }) => {
        const defined = file.facts.definitions[definition];
        return defined && (decorators || /\boverride\b/.test(defined.signature)) ? defined.name : [];
      }),
    );
  known.set(file, names);
  return names;
}

export const overrides = defineFramework({
  appliesTo: { family: ["jvm", "csharp", "typescript", "python", "swift", "dart", "c"] },
  classes: {
    [ANY_NAME](type, found) {
      const bases = type.outsideBases
        .map((name) => name.replace(/.*\./, ""))
        .filter(
          (name) => !SAYS_NOTHING.test(name) && !(type.symbol.file.language.name === "csharp" && INTERFACE.test(name)),
        );
      if (bases.length === 0) return;
      const { file } = type.symbol;
      const marked = markedNames(file);
      if (marked.size === 0) return;
      const isMarked = (name: string) => marked.has(name);
      const inherited = type.lineage.slice(1).map((base) => base.methodsNamed(isMarked));
      for (const [name, method] of type.methodsNamed(isMarked)) {
        if (method.symbol.file !== file || inherited.some((methods) => methods.has(name))) continue;
        const signature = definitionOf(method.symbol)?.signature ?? "";
        if (method.annotation(/^[oO]verride$/) || /\boverride\b/.test(signature))
          found.entry(method, `overrides ${bases.slice(0, 2).join(" or ")}`);
      }
    },
  },
});

/** What fills in a library's trait or interface, where the language does not mark that. */
export const implementations = defineFramework({
  appliesTo: { family: ["rust", "csharp", "typescript", "php"] },
  classes: {
    // A class that implements nothing else has its one public method for that interface.
    [ANY_NAME](type, found) {
      const { key, file } = type.symbol;
      const [base, ...others] = type.bases;
      const signature = (base && others.length === 0 && definitionOf(type.symbol)?.signature) || "";
      const isCSharps = file.language.name === "csharp" && INTERFACE.test(base?.name ?? "");
      const implementsOnly =
        signature && (isCSharps || (/\bimplements\b/.test(signature) && !/\bextends\b/.test(signature)));
      // Laravel's `ShouldQueue` and its like have no methods.
      if (
        !implementsOnly ||
        base?.name.startsWith("Should") ||
        type.lineage.length > 1 ||
        type.outsideBases.length === 0
      )
        return;
      const [method, rival] = file.facts.definitions.filter(
        ({ parent, kind, signature }) =>
          parent === key && kind === "method" && !/\b(private|protected|static)\b/.test(signature),
      );
      if (method && !rival) found.entry(type.methods.get(method.name), `implements ${base?.name}`);
    },
  },
  file(file, found) {
    for (const method of file.source.language.name === "rust" ? file.declarations : []) {
      const [trait] = method.symbol.kind === "method" ? method.bases : [];
      if (trait?.values[0]?.kind === "outside") found.entry(method, `implements ${trait.name}`);
    }
  },
});
