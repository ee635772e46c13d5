// Spring MVC: a controller's method names its view by the string that it returns, and fills its model by name.
import { lineFinder } from "../../../idl/lines.ts";
import { callsOf, stringOf } from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";
import { addRendering } from "../../toolkit/rendering.ts";

const VIEW_NAME =
  /(?:\breturn\s+|\b(?:ModelAndView|setViewName)\(\s*)(?:"([\w/-]+)(?:\s*::[^"]*)?"|([A-Z][A-Z\d_]+)\b)/g;

export const thymeleaf: NamingUnit = {
  marks: {
    jvm(builder, _, text) {
      if (builder.language.isRendered || !/@Controller\b|\bsetViewName\b/.test(text)) return;
      const lineAt = lineFinder(text);
      const setters = callsOf(builder, /^(addAttribute|addObject|put)$/);
      for (const { 1: literal, 2: constant, index } of text.matchAll(VIEW_NAME)) {
        const name = literal ?? new RegExp(`\\b${constant}\\s*=\\s*"([\\w/-]+)"`).exec(text)?.[1];
        const line = lineAt(index);
        const method = builder.symbols.findLast(
          ({ definition }) => definition && definition.firstLine <= line && line <= definition.lastLine,
        );
        if (!name || !method) continue;
        // Spring puts a method's own arguments into the model too.
        const { parameters = [], parameterNames = [] } = method.code;
        const entries = [
          ...parameters.map((value, at) => builder.named(parameterNames[at] ?? "", value)),
          ...setters.flatMap(({ args: [key, value] }) =>
            value ? builder.named(stringOf(builder, key) ?? "", value) : [],
          ),
        ];
        addRendering(builder, { name, data: builder.record(entries) }, { line, owner: method.index });
      }
    },
  },
};
