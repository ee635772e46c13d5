// A method that overrides one of a library is called by that library.
import { ANY_NAME, defineFramework } from "../framework.ts";

const SAYS_NOTHING = /^(Object|Any|Serializable|Record|Enum)$/;

export const overrides = defineFramework({
  appliesTo: { family: ["jvm", "csharp", "typescript", "python", "swift", "dart", "c"] },
  classes: {
    [ANY_NAME](type, found) {
      const bases = type.outsideBases
        .map((name) => name.replace(/.*\./, ""))
        .filter((name) => !SAYS_NOTHING.test(name));
      if (bases.length === 0) return;
      const { file } = type.symbol;
      const inherited = type.lineage.slice(1).map(({ methods }) => methods);
      for (const [name, method] of type.methods) {
        if (method.symbol.file !== file || inherited.some((methods) => methods.has(name))) continue;
        const signature =
          file.facts.definitions[file.code.symbols[method.symbol.index]?.definition ?? -1]?.signature ?? "";
        if (method.annotation(/^[oO]verride$/) || /\boverride\b/.test(signature))
          found.entry(method, `overrides ${bases.slice(0, 2).join(" or ")}`);
      }
    },
  },
});
