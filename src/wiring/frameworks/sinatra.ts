import { defineFramework, type Outline } from "../framework.ts";
import { callsAround } from "../toolkit/code-file.ts";
import { textOf } from "../toolkit/text.ts";

const VERBS = "get|post|put|patch|delete|head|options";
const isRoute = ({ label, receiver }: Outline) => receiver === "" && Boolean(label?.startsWith("/"));

export const sinatra = defineFramework({
  appliesTo: { family: "ruby", imports: ["sinatra"], dependencies: ["sinatra"] },
  handlers: { [VERBS]: isRoute },
  blocks: "namespace",
  calls: {
    [VERBS]: (call, found) => {
      const handler = call.block?.symbol;
      const prefixes = callsAround(call).map(({ args }) => textOf(args[0]));
      const path = [...prefixes.reverse(), textOf(call.args[0])].join("/").replace(/\/\?$/, "");
      if (handler && !handler.anonymous && path.startsWith("/"))
        found.route({ method: call.name.toUpperCase(), path, handler });
    },
  },
});
