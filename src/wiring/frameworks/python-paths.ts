// Code that a string names by its dotted path: in Django's settings, `import_module`, `mock.patch`, "main:app".
import { Meaning } from "../../languages/code.ts";
import { defineFramework } from "../framework.ts";
import { textOf } from "../toolkit/text.ts";

export const pythonPaths = defineFramework({
  appliesTo: { family: "python" },
  strings: {
    matching: /^[a-z_]\w*((\.\w+)+(:\w+)?|:\w+)$/,
    rule(path, found) {
      const { resolver, file } = path;
      const [first = "", ...rest] = textOf(path).split(/[.:]/);
      let values = file.language.resolveModule?.(first, file, resolver)?.filter(({ kind }) => kind === "module") ?? [];
      for (const name of rest) values = values.flatMap((owner) => resolver.ownMember(owner, name, Meaning.any) ?? []);
      const [named] = values;
      if (named?.kind === "symbol") found.edge("references", named.symbol);
      else if (named?.kind === "module" && resolver.project.file(named.path)) found.edge("imports", named.path);
    },
  },
});
