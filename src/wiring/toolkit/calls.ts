// The names of the calls that make routes, and a look at a call that needs no resolver.
import { type Expression, type ExpressionId, Op } from "../../languages/code.ts";

export type Role = "route" | "group" | "mount" | "settings";

function roles(table: Partial<Record<Role, string>>): ReadonlyMap<string, Role> {
  return new Map(
    Object.entries(table).flatMap(([role, names]) => names.split(" ").map((name) => [name, role as Role])),
  );
}

/** What each method of a router does, by language family. */
export const ROUTER_METHODS: Record<string, ReadonlyMap<string, Role> | undefined> = {
  typescript: roles({
    route: "get post put patch delete head options all on route",
    group: "basePath",
    mount: "use register",
    settings: "setGlobalPrefix",
  }),
  go: roles({
    route: `GET POST PUT PATCH DELETE HEAD OPTIONS Any Get Post Put Patch Delete Head Options All Handle HandleFunc Method MethodFunc`,
    group: "Group Route PathPrefix",
    mount: "Mount",
  }),
  python: roles({
    route: "add_url_rule add_api_route add_route add_resource",
    mount: "include_router register_blueprint mount",
  }),
  rust: roles({ route: "route", mount: "nest merge" }),
  csharp: roles({ route: "MapGet MapPost MapPut MapPatch MapDelete MapMethods", group: "MapGroup" }),
};

/** Modules whose import marks a file as one that may make routes. */
export const FRAMEWORK =
  /^(express|hono|@hono\/zod-openapi|fastify|koa-router|@koa\/router|@nestjs\/core|flask\w*|fastapi|starlette|quart|extern axum|net\/http|django\.(conf\.)?urls)\b|\/(gin|chi|echo|fiber|mux)(\/v\d+)?$/;

/** The name or member at the heart of a callee. */
export function plainCallee(expressions: readonly Expression[], callee: ExpressionId): ExpressionId {
  const expression = expressions[callee] as Expression;
  const isWrapped = expression[0] === Op.index || expression[0] === Op.select;
  return isWrapped ? plainCallee(expressions, expression[1] as ExpressionId) : callee;
}

export function calledName(expressions: readonly Expression[], call: Expression): string {
  const callee = expressions[plainCallee(expressions, call[1] as ExpressionId)] as Expression;
  return callee[0] === Op.name || callee[0] === Op.member ? callee[1] : "";
}

/** Whether a call hands a server the functions of a service, in a script. */
export const takesImplementation = (name: string): boolean =>
  name === "addService" || name === "addProtoService" || name === "createServer" || name === "service";
