// A component that passes a function as a prop, or in a context's value, fills in the member that declares it.
import type { LinkedSymbol, Values } from "../../languages/linking/model.ts";
import { isFunction } from "../../languages/linking/values.ts";
import { PARAMETER } from "../../languages/typescript/names.ts";
import { ANY_NAME, defineFramework } from "../framework.ts";
import { Declaration, membersOf } from "../toolkit/declaration.ts";
import type { Term } from "../toolkit/term.ts";

function callbacksOf({ context, resolver }: Term, types: Values) {
  const isCallback = (symbol: LinkedSymbol) =>
    resolver.read([{ kind: "symbol", symbol }]).some((held) => held.kind === "symbol" && isFunction(held.symbol));
  return types.flatMap((type) => [...membersOf(context, type, isCallback).values()]);
}

export const reactCallbacks = defineFramework({
  appliesTo: { family: "typescript", files: /\.tsx$/ },
  calls: {
    [ANY_NAME](element, found) {
      const { name, receiver, callee, resolver, file } = element;
      const options = /^[A-Z]/.test(name) ? element.options : [];
      if (options.length === 0) return;
      const contexts = (name === "Provider" && receiver ? receiver : callee).values;
      const held = contexts.flatMap(
        (one) => (one.kind === "outside" && one.name.endsWith("Context") && one.args?.[0]) || [],
      );
      for (const member of callbacksOf(element, held)) {
        // A function that is written in the value is a definition of its own.
        const objects = element.option("value")?.values.filter(({ kind }) => kind === "record") ?? [];
        const [written] = resolver.member(objects, member.name, file);
        const own = written?.kind === "symbol" && written.symbol.kind === "method" ? written.symbol : undefined;
        found.at(own && new Declaration(element.context, own)).edge("implements", member);
      }
      const given = options.filter(([key, value]) => /^on[A-Z]/.test(key) || value.target());
      const props = given.length > 0 ? resolver.operator(`${PARAMETER}0`, callee.values, file) : [];
      for (const member of callbacksOf(element, props))
        if (given.some(([key]) => key === member.name)) found.edge("implements", member);
    },
  },
});
