// Handlebars and Nunjucks, and the `render` of Express, Koa and Fastify.
import { UNKNOWN } from "../../../languages/code.ts";
import { FILTER, FUNCTION } from "../../../languages/templates/topics.ts";
import { InlineHandlers } from "../../inline-handlers.ts";
import { callsOf, entriesOf, stringOf, stringsOf, symbolOf } from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";
import { addRendering } from "../../toolkit/rendering.ts";
import { GLOBALS } from "./templates.ts";

const SIGNS = /\.(render|view)\(\s*["'`]|\b(register(Async)?Helper|addFilter|addGlobal)\(|\bhelpers\s*[:,}]/;

export const handlebars: NamingUnit = {
  marks: {
    typescript(builder, _, text) {
      if (builder.language.isRendered || !SIGNS.test(text)) return;
      const lambdas = new InlineHandlers(builder, text);
      for (const call of callsOf(builder, /^(render|view|register(Async)?Helper|addFilter|addGlobal|engine|create)$/)) {
        const [first = UNKNOWN, second = UNKNOWN] = call.args;
        if (call.name === "render" || call.name === "view") {
          for (const name of stringsOf(builder, first))
            if (/^[\w./-]+$/.test(name)) addRendering(builder, { name, data: second }, call);
        } else if (call.name === "engine" || call.name === "create") {
          const helpers = entriesOf(builder, first).get("helpers");
          for (const [name, value] of entriesOf(builder, helpers))
            lambdas.name(value, name, builder.symbols[call.owner]);
          builder.offer(GLOBALS, "all", helpers ?? UNKNOWN);
        } else {
          const given = stringOf(builder, first);
          for (const [name, value] of given ? [[given, second] as const] : entriesOf(builder, first)) {
            if (symbolOf(builder, value)) lambdas.name(value, name, builder.symbols[call.owner]);
            builder.offer(call.name === "addFilter" ? FILTER : FUNCTION, name, value);
          }
        }
      }
    },
  },
};
