// Routes that are named by the place of their file: Next.js.
import { FILE_KEY } from "../../languages/facts.ts";
import type { Resolver, SourceFile } from "../../languages/linking/model.ts";
import { ANY_METHOD, HTTP_METHODS, type Route } from "../findings.ts";
import { handlerOf } from "./members.ts";
import { Term } from "./term.ts";

const ROUTE_HANDLERS = /^.+?\/app((?:\/[^/]+)*)\/route\.[jt]sx?$/;
const API_ROUTES = /^.+?\/pages(\/api(?:\/[^/]+?)+?)\.[jt]sx?$/;

export function fileRoutes(resolver: Resolver, file: SourceFile): Route[] {
  const [byMethod, whole] = [ROUTE_HANDLERS.exec(file.path)?.[1], API_ROUTES.exec(file.path)?.[1]];
  const place = byMethod ?? whole?.replace(/\/index$/, "");
  if (place === undefined) return [];
  // Groups in round brackets and slots are no part of the address.
  const path = place.replace(/\/(\([^/]*\)|@[^/]*)/g, "").replace(/\[+(\.\.\.)?(\w+)\]+/g, "{$2$1}");
  const { bindings } = file.scope(file.code.exports ?? 0);
  return (byMethod === undefined ? ["default"] : HTTP_METHODS).flatMap((name) => {
    const [id] = bindings.get(name) ?? [];
    if (!id) return [];
    const exported = new Term(resolver, file, id);
    const handler = handlerOf(exported.target() ?? exported.symbol);
    const own = handler?.path === file.path ? handler.key : FILE_KEY;
    const line = file.facts.definitions.find(({ key }) => key === own)?.line ?? 1;
    return { kind: "route", method: name === "default" ? ANY_METHOD : name, path, line, handler };
  });
}
