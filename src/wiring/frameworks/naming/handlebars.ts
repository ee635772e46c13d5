// Handlebars and Nunjucks, and the `render` of Express, Koa and Fastify.
import { UNKNOWN } from "../../../languages/code.ts";
import type { Builder } from "../../../languages/reading/builder.ts";
import { FILTER, FUNCTION } from "../../../languages/templates/topics.ts";
import { InlineHandlers } from "../../inline-handlers.ts";
import { callsOf, type DraftCall, entriesOf, stringOf, stringsOf, symbolOf } from "../../toolkit/drafts.ts";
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
        if (call.name === "render" || call.name === "view") render(builder, call);
        else if (call.name === "engine" || call.name === "create") offerEngineHelpers(builder, call, lambdas);
        else offerHelpers(builder, call, lambdas);
      }
    },
  },
};

/** `res.render("cart", { items })` */
function render(builder: Builder, call: DraftCall): void {
  const [first, data = UNKNOWN] = call.args;
  for (const name of stringsOf(builder, first))
    if (/^[\w./-]+$/.test(name)) addRendering(builder, { name, data }, call);
}

/** `engine({ helpers: { price } })` */
function offerEngineHelpers(builder: Builder, call: DraftCall, lambdas: InlineHandlers): void {
  const helpers = entriesOf(builder, call.args[0]).get("helpers");
  for (const [name, value] of entriesOf(builder, helpers)) lambdas.name(value, name, builder.symbols[call.owner]);
  builder.offer(GLOBALS, "all", helpers ?? UNKNOWN);
}

/** `registerHelper("price", price)` and `registerHelper({ price })` */
function offerHelpers(builder: Builder, call: DraftCall, lambdas: InlineHandlers): void {
  const [first, second = UNKNOWN] = call.args;
  const given = stringOf(builder, first);
  for (const [name, value] of given ? [[given, second] as const] : entriesOf(builder, first)) {
    if (symbolOf(builder, value)) lambdas.name(value, name, builder.symbols[call.owner]);
    builder.offer(call.name === "addFilter" ? FILTER : FUNCTION, name, value);
  }
}
