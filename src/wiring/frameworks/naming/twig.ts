// Twig, with or without Symfony: a string that names a template renders it, and extensions register filters and functions.
import { type ExpressionId, Meaning, Op, UNKNOWN } from "../../../languages/code.ts";
import type { Builder } from "../../../languages/reading/builder.ts";
import { FILTER, FUNCTION } from "../../../languages/templates/topics.ts";
import { callsOf, itemsOf, stringOf } from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";
import { addRendering, namesIn } from "../../toolkit/rendering.ts";

export const twig: NamingUnit = {
  marks: {
    php(builder, _, text) {
      if (builder.language.isRendered || !/twig/i.test(text)) return;
      for (const call of callsOf(builder, /./)) {
        const { name, args, owner } = call;
        const registered = /^(As)?Twig(?:_Simple)?(Filter|Function|Test)$/.exec(name);
        if (registered) {
          const value = registered[1] ? builder.symbols[owner]?.expression : callableOf(builder, args[1]);
          builder.offer(
            registered[2] === "Function" ? FUNCTION : FILTER,
            stringOf(builder, args[0]) ?? "",
            value ?? UNKNOWN,
          );
        }
        for (const [at, argument] of args.entries()) {
          const data =
            name === "Template" ? builder.call(builder.symbols[owner]?.expression ?? UNKNOWN, [], 0) : args[at + 1];
          for (const template of templatesIn(builder, argument)) addRendering(builder, { name: template, data }, call);
        }
      }
    },
  },
};

function templatesIn(builder: Builder, id: ExpressionId): string[] {
  const written = builder.at(id);
  if (written[0] === Op.call || written[0] === Op.name) return [];
  return namesIn(builder, written[0] === Op.named ? written[2] : id).filter((name) => /^[\w@./-]+\.twig$/.test(name));
}

/** `[$this, "price"]`, `[Runtime::class, "price"]` or `$this->price(...)`. */
function callableOf(builder: Builder, id: ExpressionId = UNKNOWN): ExpressionId {
  const [owner = UNKNOWN, method] = itemsOf(builder, id);
  const name = stringOf(builder, method);
  return name ? builder.member(owner, name, Meaning.function) : id;
}
