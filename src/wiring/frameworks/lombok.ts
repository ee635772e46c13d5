// The methods that Lombok makes of a field: those of a builder, and accessors that the linker cannot tell from inherited ones.
import { ANY_NAME, defineFramework } from "../framework.ts";
import { Declaration } from "../toolkit/declaration.ts";
import type { Term } from "../toolkit/term.ts";

const ACCESSORS = /^(Data|Value|Getter|Setter|With|Accessors)$/;

function typeOf(term: Term | undefined): Declaration | undefined {
  const type = term?.values.find((value) => "symbol" in value && value.symbol.body !== undefined);
  return term && type && "symbol" in type ? new Declaration(term.context, type.symbol) : undefined;
}

export const lombok = defineFramework({
  appliesTo: { family: "jvm" },
  calls: {
    [ANY_NAME](call, found) {
      const { name, receiver } = call;
      if (!receiver || call.callees.some((callee) => callee.kind === "symbol" && !callee.symbol.anonymous)) return;
      let start = receiver;
      while (start.isCall && start.receiver && !/^(builder|toBuilder|build)$/.test(start.name)) start = start.receiver;
      const built = start.isCall && start.name !== "build" ? typeOf(start.receiver) : undefined;
      if (built?.annotation(/Builder$/)) found.edge("references", built.fields.get(name));

      const stem = /^(?:get|set|is|with)([A-Z].*)/.exec(name)?.[1];
      const type = stem ? typeOf(receiver) : undefined;
      const field = stem && type?.fields.get(stem.charAt(0).toLowerCase() + stem.slice(1));
      if (field && (field.annotation(ACCESSORS) ?? field.owner?.annotation(ACCESSORS))) found.edge("calls", field);
    },
  },
});
