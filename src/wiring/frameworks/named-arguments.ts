// `Guest(isVip = true)` and `guest.copy(isVip = true)` set the field of that name. Python's reader sees this itself.
import { Meaning, Op } from "../../languages/code.ts";
import { isVariable } from "../../languages/linking/values.ts";
import { ANY_NAME, defineFramework } from "../framework.ts";

export const namedArguments = defineFramework({
  appliesTo: { family: ["jvm", "csharp", "swift", "dart"] },
  calls: {
    [ANY_NAME](call, found) {
      if (!/^([A-Z]|copy(With)?$)/.test(call.name)) return;
      const names = call.parts.flatMap(({ expression }) => (expression[0] === Op.named ? expression[1] : []));
      if (names.length === 0) return;
      const isCopy = call.name.startsWith("copy");
      const made = ((isCopy ? call.receiver : call)?.values ?? []).filter(
        (value) => "symbol" in value && (isCopy || value.symbol.name === call.name),
      );
      for (const field of made.flatMap((value) =>
        names.flatMap((name) => call.resolver.ownMember(value, name, Meaning.value) ?? []),
      ))
        if (field.kind === "symbol" && isVariable(field.symbol)) found.edge("references", field.symbol);
    },
  },
});
