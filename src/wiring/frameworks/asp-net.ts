// ASP.NET's minimal APIs, and controllers with route attributes.

import { HOLE } from "../findings.ts";
import { defineFramework } from "../framework.ts";
import { inherited, operationsOf, pathsOf } from "../toolkit/annotations.ts";
import { definitionOf } from "../toolkit/declaration.ts";
import { matchesIn, without } from "../toolkit/matches.ts";
import { addGroup, addRoute } from "../toolkit/routers.ts";
import { methodsOf, textOf } from "../toolkit/text.ts";

const MAPS = "Map(Get|Post|Put|Patch|Delete)";
const VERBS = "Http(Get|Post|Put|Patch|Delete|Head|Options)(Attribute)?";
const ROUTE = /^Route(Prefix)?(Attribute)?$/;

const TAG_HELPER = /<(a|form|button)\s[^<>]{0,400}?\basp-action="(\w+)"[^<>]{0,400}/g;

/** What views and redirects know an action's route by. */
const routeName = (controller: string, action: string) =>
  `${controller.replace(/Controller$/, "")}/${action.replace(/Async$/, "")}`.toLowerCase();

/** Code that names no controller means its own, and a view that of its folder. */
const controllerAt = (path: string) =>
  /(\w+)Controller\.cs$|\/Views\/(\w+)\/[^/]+$/.exec(path)?.slice(1).find(Boolean) ?? "";

export const aspNet = defineFramework({
  appliesTo: {
    family: "csharp",
    files: /\.cshtml$/,
    everywhere: true,
    calls: { [`${MAPS}|MapMethods|MapGroup`]: () => true },
  },
  routers: {
    types: /(^|\.)(WebApplication|IEndpointRouteBuilder|RouteGroupBuilder)\b/,
    keeps: /^(Require\w+|Allow\w+|Add\w*Filter|Has\w*Version|With\w*)$/,
    isGroup: ({ name }) => name === "MapGroup",
  },
  calls: {
    [MAPS]: (call, found) => addRoute(call, found),
    MapMethods: (call, found) => addRoute(call, found, { methods: methodsOf(call.args[1]) }),
    MapGroup: addGroup,
    "RedirectToAction(Permanent)?|(Created|Accepted)AtAction|Action"({ name, receiver, args, file }, found) {
      if (name === "Action" && receiver?.name !== "Url") return;
      const [action = HOLE, controller = HOLE] = args.map(textOf);
      found.link(routeName(controller === HOLE ? controllerAt(file.path) : controller, action));
    },
  },
  text({ path, text }, found) {
    for (const [[tag, element, action = ""], here] of matchesIn(without(text, /@\*.*?\*@/gs), TAG_HELPER, found)) {
      const controller = /\basp-controller="([^"]*)"/.exec(tag)?.[1] ?? controllerAt(path);
      const isPosted = element !== "a" && !/\bmethod="get"/i.test(tag);
      here.link(routeName(controller, action), isPosted ? "POST" : "GET");
    }
  },
  classes: {
    Controller(controller, found) {
      const isRouted = inherited(controller, ROUTE);
      for (const action of isRouted ? [] : controller.methods.values()) {
        const isOwn = action.symbol.file === controller.symbol.file && definitionOf(action.symbol)?.exported;
        if (isOwn && !action.annotation(/^NonAction$/)) found.entry(action, "MVC action");
      }
    },
  },
  handlers: { [`${MAPS}|MapMethods`]: () => true },
  annotations: {
    [`${VERBS}|Route(Attribute)?`](annotation, handler, found) {
      const { owner, symbol } = handler;
      const isRoute = ROUTE.test(annotation.name);
      if (symbol.kind !== "method" || owner?.symbol.kind === "interface") return;
      if (isRoute && handler.annotation(new RegExp(`^${VERBS}$`))) return;
      const onClass = inherited(owner, ROUTE);
      for (const own of pathsOf(annotation.args.length > 0 ? annotation : handler.annotation(ROUTE))) {
        // Without any path, an action has its route by convention.
        if (!own && !onClass) continue;
        for (const { method, path } of operationsOf(annotation, /^~?\//.test(own) ? undefined : onClass, [
          own.replace(/^~/, ""),
        ])) {
          const filled = path
            .replace(/\[controller\]/gi, () => owner?.name.replace(/Controller$/, "").toLowerCase() ?? "")
            .replace(/\[action\]/gi, () => handler.name.replace(/Async$/, "").toLowerCase());
          found.route({ method, path: filled, handler, name: routeName(owner?.name ?? "", handler.name) });
        }
      }
    },
  },
});
