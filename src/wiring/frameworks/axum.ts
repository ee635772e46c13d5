import { defineFramework } from "../framework.ts";
import { addMethodChain, addMount, hasPath } from "../toolkit/routers.ts";

export const axum = defineFramework({
  appliesTo: {
    family: "rust",
    imports: ["axum"],
    calls: { "route|nest": (call) => hasPath(call) && call.argumentCount === 2 },
  },
  routers: {
    types: /^axum\b|(^|\.)Router\b/,
    keeps: /^(route|nest|merge|layer|route_layer|with_state|fallback|clone)$/,
  },
  calls: { route: addMethodChain, "nest|merge": addMount },
  handlers: { route: hasPath },
});
