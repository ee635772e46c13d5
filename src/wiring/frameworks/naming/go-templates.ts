// Go's html/template and text/template, and the web frameworks and wrappers around them.
import { Op } from "../../../languages/code.ts";
import { DEFINED, FUNCTION } from "../../../languages/templates/topics.ts";
import { InlineHandlers } from "../../inline-handlers.ts";
import { callsOf, nameOf, stringOf } from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";
import { addRendering, namesIn, storedBy } from "../../toolkit/rendering.ts";

const RENDERS = /[rR]ender|[tT]emplate|HTML|^Parse(Files|FS)$/;
const NAMES_A_TEMPLATE = /^(tmpl|tpl|template|view)[A-Z_]|(Tmpl|Tpl|Template)$/;
const SIGNS = /[rR]ender|[tT]emplate|HTML|\b(tmpl|tpl)|\.Data\["/;
const NAME = /^[\w./-]+$/;
const PATH = /^[\w-]+(\/[\w-]+)+$/;

export const goTemplates: NamingUnit = {
  marks: {
    go(builder, _, text) {
      if (!SIGNS.test(text)) return;
      if (/\bFuncMap\b/.test(text)) {
        const lambdas = new InlineHandlers(builder, text);
        for (const { key, value, from } of builder.stores) {
          if (builder.at(value)[0] === Op.symbol) lambdas.name(value, key, from);
          if ([Op.symbol, Op.name, Op.member].includes(builder.at(value)[0])) builder.offer(FUNCTION, key, value);
        }
      }
      const calls = callsOf(builder, /./);
      const setters = calls.filter(({ name }) => name === "Set" || name === "With");
      for (const call of calls) {
        const isRenderer = RENDERS.test(call.name);
        for (const [at, argument] of call.args.entries()) {
          const constant = builder.at(argument)[0] === Op.name ? nameOf(builder, argument) : "";
          if (!isRenderer && !constant) continue;
          const isNamed = isRenderer || NAMES_A_TEMPLATE.test(constant);
          for (const name of namesIn(builder, argument).filter((written) => (isNamed ? NAME : PATH).test(written))) {
            const isParsed = call.name.startsWith("Parse");
            const executed = calls.find((other) => other.name === "Execute" && other.owner === call.owner);
            const given = isParsed ? executed?.args[1] : call.args[at + 1];
            const set = setters.flatMap(({ owner, args: [key, value] }) => {
              const written = owner === call.owner && stringOf(builder, key);
              return written && value ? builder.named(written, value) : [];
            });
            const entries = [...storedBy(builder, call.owner), ...set];
            const data = entries.length > 0 || !(given || isParsed) ? builder.record(entries) : given;
            addRendering(builder, { topic: DEFINED, name, data }, call);
          }
        }
      }
    },
  },
};
