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
  routers: { types: /(^|\.)(Flask|Quart|Blueprint)$|^flask_rest\w+.*\.(Api|Namespace|Api\.namespace)$/ },
  annotations: { [DECORATORS]: addDecoratedRoute },
  calls: {
    Blueprint: addOwnPrefix,
    // Flask-RESTful and Flask-RESTX.
    Api(call, found) {
      const parent = call.args[0] ?? call.option("app");
      if (parent) found.mount(routerOf(call), routerOf(parent), "");
      addOwnPrefix(call, found);
    },
    init_app: ({ receiver, args: [parent] }, found) =>
      parent && receiver?.isA(/\.Api$/) && found.mount(routerOf(receiver), routerOf(parent), ""),
    add_namespace(call, found) {
      const [namespace, given = call.option("path")] = call.args;
      const path = given ?? namespace?.origin().option("path") ?? namespace?.origin().args[0];
      if (namespace) found.mount(routerOf(namespace), receivingRouter(call, found), textOf(path));
    },
    namespace(call, found) {
      const path = textOf(call.option("path") ?? call.args[0]);
      if (call.receiver?.isA(/\.Api$/)) found.mount(routerOf(call), receivingRouter(call, found), path);
    },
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
