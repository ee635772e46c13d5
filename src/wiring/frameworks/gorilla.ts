import { defineFramework } from "../framework.ts";
import { callsAfter } from "../toolkit/code-file.ts";
import { addGroup, addPattern, addRoute } from "../toolkit/routers.ts";
import type { Term } from "../toolkit/term.ts";
import { methodsOf } from "../toolkit/text.ts";

const MODULE = "github.com/gorilla/mux";

/** `Methods` may stand anywhere in the chain. */
function methodsAround(call: Term): string[] {
  const chain = callsAfter(call);
  for (let link = call.receiver; link?.isCall && link.name !== "Subrouter"; link = link.receiver) chain.push(link);
  return chain.filter(({ name }) => name === "Methods").flatMap(({ args }) => args.flatMap(methodsOf));
}

export const gorilla = defineFramework({
  appliesTo: { family: "go", imports: [MODULE], dependencies: [MODULE], calls: { Methods: () => true } },
  routers: {
    types: /\/mux\./,
    keeps: /^(Subrouter|Methods|Name|StrictSlash|Host|Schemes|Headers|Queries)$/,
    isGroup: ({ name }) => name === "PathPrefix" || name === "Path",
  },
  calls: {
    "Handle|HandleFunc": (call, found) => addPattern(call, found, methodsAround(call)),
    "PathPrefix|Path": addGroup,
    "Handler|HandlerFunc"(call, found) {
      if (call.receiver?.isCall)
        addRoute(call, found, { path: "", handler: call.args[0], methods: methodsAround(call) });
    },
  },
});
