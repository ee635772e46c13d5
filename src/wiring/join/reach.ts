// Which repositories an edit concerns, so that the clients of all others need not be joined again.
//
// A request reaches a route of another repository only if it spells that route's last fixed word. So a new
// `GET /carts/{id}/total` concerns its own repository, and those whose requests hold "total".
import { groupBy } from "../../base/collections.ts";
import { repositoryOf } from "../../languages/linking/project.ts";
import type { Finding } from "../findings.ts";
import { type RouteOperation, routeOperation } from "./join.ts";
import { type Placed, wholeRoutes } from "./routes.ts";

/** What these say is used throughout the home. */
export const CONCERNS_ALL = new Set<Finding["kind"]>(["deployable", "host", "proxy", "api", "stubHandler"]);

const plain = (text: string) => text.toLowerCase().replaceAll("_", "");

/** Empty, and so part of any text, for a route that has none. */
function lastWordOf({ name }: RouteOperation): string {
  const fixed = name
    .split(/[ /]/)
    .slice(Number(name.includes(" ")))
    .filter((segment) => !segment.includes("{"));
  return (
    plain(fixed.join(" "))
      .match(/[a-z\d]+/g)
      ?.at(-1) ?? ""
  );
}

interface Edit {
  /** The repositories in which something changed that is served, but nothing in `CONCERNS_ALL`. */
  edited: ReadonlySet<string>;
  before: readonly RouteOperation[];
  /** All that is served now. */
  served: readonly Placed[];
  /** Each file's requests, as any text that spells them. */
  asks: readonly { path: string; asks: string }[];
}

/** Undefined for all. */
export function repositoriesConcerned({ edited, before, served, asks }: Edit): Set<string> | undefined {
  const [old, now] = [before, wholeRoutes(served).map(routeOperation)].map((all) => groupBy(all, lastWordOf));
  const routesWith = (word: string) => [old, now].map((byWord) => byWord?.get(word) ?? []);
  const shapeOf = (routes: RouteOperation[]) =>
    JSON.stringify(routes.map(({ file, name, handler, isLoose }) => [file, name, handler, isLoose]));
  const words = [...new Set([...(old?.keys() ?? []), ...(now?.keys() ?? [])])].filter(
    (word) => new Set(routesWith(word).map(shapeOf)).size > 1,
  );
  const spellsOne = (text: string) => words.some((word) => text.includes(word));

  // An OpenAPI file or a proxy may lead a request there that has other words, and a proxy goes by its repository's addresses.
  const leadsThere = (one: Placed) => {
    if (one.kind === "api") return one.format === "openapi" && spellsOne(plain(JSON.stringify(one)));
    if (one.kind !== "proxy") return false;
    return spellsOne(plain(one.replacement ?? "")) || (one.to.setting && edited.has(repositoryOf(one.file)));
  };
  if (served.some(leadsThere)) return undefined;
  const serving = words
    .flatMap(routesWith)
    .flatMap((routes) => routes.flatMap(({ file, handler }) => [file, handler?.path ?? file]));
  const asking = words.length > 0 ? asks.filter((file) => spellsOne(plain(file.asks))).map(({ path }) => path) : [];
  return new Set([...edited, ...[...serving, ...asking].map(repositoryOf)]);
}
