// Angular: a decorator ties a class to its selector, its pipe's name and its template.
import { lineFinder } from "../../../idl/lines.ts";
import { UNKNOWN } from "../../../languages/code.ts";
import { Unclosed } from "../../../languages/markup/brackets.ts";
import type { Builder } from "../../../languages/reading/builder.ts";
import type { SymbolDraft } from "../../../languages/reading/drafts.ts";
import { readAngularTemplate } from "../../../languages/templates/angular.ts";
import { FILTER, SELECTOR } from "../../../languages/templates/topics.ts";
import { argumentsOf, entriesOf, nameOf, stringOf } from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";
import { addRendering } from "../../toolkit/rendering.ts";

const TEMPLATE = /\btemplate(Url)?\s*:\s*(["'`])/g;

export const angular: NamingUnit = {
  marks: {
    typescript(builder, _, text) {
      if (!text.includes("@angular/core")) return;
      const lineAt = lineFinder(text);
      const templates = [...text.matchAll(TEMPLATE)].map((match) => ({ match, line: lineAt(match.index) }));
      for (const type of [...builder.symbols]) {
        for (const decorator of type.kind === "class" ? (type.code.decorators ?? []) : []) {
          const options = entriesOf(builder, argumentsOf(builder, decorator)[0]);
          const self = builder.instance(type.expression);
          if (nameOf(builder, decorator) === "Pipe")
            builder.offer(FILTER, stringOf(builder, options.get("name")) ?? "", builder.member(self, "transform"));
          for (const selector of stringOf(builder, options.get("selector"))?.split(",") ?? [])
            builder.offer(SELECTOR, /\[\w+\]/.exec(selector)?.[0] ?? selector.trim(), type.expression);
          const { firstLine = 0, line: lastLine = 0 } = type.definition ?? {};
          const { match, line = 0 } = templates.find((one) => firstLine <= one.line && one.line <= lastLine) ?? {};
          if (!match || nameOf(builder, decorator) !== "Component") continue;
          const name = stringOf(builder, options.get("templateUrl") ?? UNKNOWN);
          if (name)
            addRendering(builder, { name: name.replace(/^(?!\.)/, "./"), data: self }, { line, owner: type.index });
          else if (!match[1]) inline(builder, text, type, match.index + match[0].length);
        }
      }
    },
  },
};

function inline(builder: Builder, text: string, type: SymbolDraft, start: number): void {
  const end = text.indexOf(text[start - 1] as string, start);
  const { scope } = builder;
  builder.scope = { ...builder.fileScope, named: type };
  try {
    readAngularTemplate(builder, text, builder.instance(type.expression), start, end);
  } catch (error) {
    if (!(error instanceof Unclosed)) throw error;
    builder.problem ??= `Could not be read to its end: ${error.message}`;
  } finally {
    builder.scope = scope;
  }
}
