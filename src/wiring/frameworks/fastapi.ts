// FastAPI and Starlette, and whatever else decorates a view with `@router.get("/pets")`.
import { defineFramework } from "../framework.ts";
import { addDecoratedRoute, addViewRoute, DECORATORS } from "../toolkit/python-views.ts";
import { addMount, addOwnPrefix, hasPath, receivingRouter, routerOf } from "../toolkit/routers.ts";
import { textOf } from "../toolkit/text.ts";

export const fastapi = defineFramework({
  appliesTo: {
    family: "python",
    imports: ["fastapi", "starlette"],
    dependencies: ["fastapi"],
    calls: { [`${DECORATORS}|mount`]: hasPath, "add_api_route|add_route|include_router": () => true },
  },
  routers: { types: /(^|\.)(FastAPI|APIRouter|Starlette|Router)$/ },
  annotations: { [DECORATORS]: addDecoratedRoute },
  calls: {
    "\\w*Router": addOwnPrefix,
    "add_api_route|add_route": (call, found) => addViewRoute(call, found),
    mount: addMount,
    include_router(call, found) {
      const [router] = call.args;
      if (router) found.mount(routerOf(router), receivingRouter(call, found), textOf(call.option("prefix") ?? ""));
    },
  },
});
