// Django REST framework's `router.register("users", UserViewSet)`.
import { isClass } from "../../languages/linking/values.ts";
import { defineFramework } from "../framework.ts";
import { type Declaration, declarationOf } from "../toolkit/declaration.ts";
import { actionsOf } from "../toolkit/python-views.ts";
import { routerOf } from "../toolkit/routers.ts";
import { methodsOf, textOf } from "../toolkit/text.ts";

export const djangoRest = defineFramework({
  appliesTo: { family: "python" },
  calls: {
    register(call, found) {
      const { receiver, args } = call;
      const view = declarationOf(args[1] ?? call.option("viewset"));
      if (!view || !isClass(view.symbol) || !receiver?.isA(/Router$/)) return;
      const router = routerOf(receiver);
      found.mount(router, call.file.path, "", { isFallback: true });
      const { fields } = view;
      const key = textOf((fields.get("lookup_url_kwarg") ?? fields.get("lookup_field"))?.value ?? "pk");
      const add = (method: string, isDetail: boolean, rest: string, handler: Declaration) => {
        const detail = isDetail ? `/{${/^\w+$/.test(key) ? key : "pk"}}` : "";
        found.route({ method, path: `${textOf(args[0] ?? call.option("prefix"))}${detail}/${rest}`, router, handler });
      };
      for (const { method, isDetail, handler } of actionsOf(view)) add(method, isDetail, "", handler);
      for (const [name, handler] of view.methods) {
        const action = handler.annotation(/^action$/);
        if (!action) continue;
        const methods = methodsOf(action.option("methods") ?? action.args[0]);
        const isDetail = textOf(action.option("detail") ?? action.args[1]) === "true";
        for (const method of methods.length > 0 ? methods : ["GET"])
          add(method, isDetail, textOf(action.option("url_path") ?? name), handler);
      }
    },
  },
});
