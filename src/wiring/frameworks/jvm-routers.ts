// Routers that take a handler as a function: Javalin, Vert.x and Spring's `RouterFunctions.route()`.
import { defineFramework } from "../framework.ts";
import { callsAfter } from "../toolkit/code-file.ts";
import { addRoute, hasPath } from "../toolkit/routers.ts";
import { textOf } from "../toolkit/text.ts";

const VERBS = "get|post|put|patch|delete|GET|POST|PUT|PATCH|DELETE";

export const jvmRouters = defineFramework({
  appliesTo: {
    family: "jvm",
    imports: [
      "io.javalin",
      "io.vertx.ext.web.Router",
      /^org\.springframework\.web\.\w+\.function(\.server)?\.RouterFunction/,
    ],
  },
  calls: {
    [VERBS](call, found) {
      const chained = callsAfter(call).findLast(({ name }) => /^(blockingH|h)andler$/.test(name));
      const handler = chained?.block ?? (call.parts.length > 1 ? call.block : undefined);
      if (handler?.target() && textOf(call.args[0]).startsWith("/")) addRoute(call, found, { handler });
    },
  },
  handlers: { [`${VERBS}|handler|blockingHandler`]: hasPath },
});
