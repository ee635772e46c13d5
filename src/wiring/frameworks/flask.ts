import { defineFramework } from "../framework.ts";
import { addDecoratedRoute, addViewRoute, DECORATORS } from "../toolkit/python-views.ts";
import { addOwnPrefix, hasPath, receivingRouter, routerOf } from "../toolkit/routers.ts";
import { textOf } from "../toolkit/text.ts";

export const flask = defineFramework({
  appliesTo: {
    family: "python",
    imports: [/^(flask|quart)/],
    dependencies: [/^(flask|quart)$/i],
    calls: { route: hasPath, "add_url_rule|add_resource|register_blueprint": () => true },
  },
  routers: { types: /(^|\.)(Flask|Quart|Blueprint)$/ },
  annotations: { [DECORATORS]: addDecoratedRoute },
  calls: {
    Blueprint: addOwnPrefix,
    add_url_rule: (call, found) => addViewRoute(call, found),
    add_resource(call, found) {
      for (const path of call.args.slice(1)) addViewRoute(call, found, path, call.args[0]);
    },
    register_blueprint(call, found) {
      const blueprint = call.args[0];
      const prefix = call.option("url_prefix");
      if (blueprint)
        found.mount(routerOf(blueprint), receivingRouter(call, found), textOf(prefix ?? ""), {
          replaces: Boolean(prefix),
        });
    },
  },
});
