// Requests and calls whose route, RPC or handler is gone.
import { groupBy } from "../base/collections.ts";
import { placeOf } from "../graph/model.ts";
import { findingsIn } from "../indexer/stored-facts.ts";
import { joinFindings, type RouteOperation, type ServiceEdge } from "../wiring/join/join.ts";
import type { Placed } from "../wiring/join/routes.ts";
import { isMaintained, type Problem } from "./problem.ts";
import { changedLinesOf, lineAfter } from "./versions.ts";
import { type Comparison, survivorsOf, type World } from "./worlds.ts";

const CALLING = /^(request|link|stubCall|named|entry)$/;

export function lostOperations(comparison: Comparison): Problem[] {
  const { reading, changed, before, after } = comparison;
  const ownFindings = (world: World) =>
    [...changed.values()].flatMap(({ path, file }) =>
      world.facts(path)
        ? world.links(path).findings.map((one): Placed => ({ ...one, file: path, role: file?.role ?? "own" }))
        : [],
    );
  const old = ownFindings(before);
  const now = ownFindings(after);
  const serving = (findings: Placed[]) => findings.filter(({ kind }) => !CALLING.test(kind));
  const withoutLine = (one: Placed) => JSON.stringify({ ...one, line: 0 });
  const kept = new Set(serving(now).map(withoutLine));
  const firstLost = serving(old).find((one) => !kept.has(withoutLine(one)));
  const countMounts = (findings: Placed[]) => findings.filter(({ kind }) => /mount|prefix/i.test(kind)).length;
  if (!firstLost && countMounts(now) <= countMounts(old)) return [];

  const others = findingsIn(reading.catalog).filter(({ file }) => !changed.has(file));
  const was = joinFindings([...others, ...old]);
  const is = joinFindings([...others, ...now]);
  const idOf = ({ file, key }: ServiceEdge["target"]) => `${file}#${key}`;
  const ofKind = (edges: ServiceEdge[], wanted: string) => edges.filter(({ kind }) => kind === wanted);
  const handlersBefore = groupBy(ofKind(was.edges, "handles"), ({ target }) => idOf(target));
  const handled = new Set(ofKind(is.edges, "handles").map(({ target }) => idOf(target)));
  const reached = groupBy(ofKind(is.edges, "invokes"), ({ source, line }) => placeOf(source.path, line ?? 0));
  const routes = new Map(was.operations.map((route) => [idOf(route), route]));

  return ofKind(was.edges, "invokes").flatMap(({ source, target, line = 0, possible }) => {
    const file = reading.catalog.file(source.path);
    const route = routes.get(idOf(target));
    const definition = before.definition(target.file, target.key);
    if (possible || !file || !isMaintained(file) || !reading.catalog.isVisible(target.file)) return [];
    if (route && isMadeUnseen(comparison, route, now)) return [];
    const name = route?.name ?? definition?.qualifiedName;
    const [handler] = handlersBefore.get(idOf(target)) ?? [];
    const lostHandler =
      !route && handler && !handled.has(idOf(target)) && after.definition(target.file, target.key)
        ? handler.source
        : undefined;
    const changedPlace = lostHandler
      ? { path: lostHandler.path, line: before.definition(lostHandler.path, lostHandler.key)?.line }
      : { path: target.file, line: route?.line ?? definition?.line };
    const versions = changed.get(changedPlace.path);
    // A route also changes with the file that mounts it.
    const cause = versions
      ? placeOf(versions.path, lineAfter(versions, changedPlace.line ?? 1))
      : placeOf(firstLost?.file ?? target.file, 1);
    const message = `\`${name}\` ${lostHandler ? "has lost its handler" : "is no longer served"}, but is still called here.`;
    return survivorsOf(comparison, source.path, line)
      .map((now) => placeOf(source.path, now))
      .filter(
        (at) =>
          !reached.has(at) ||
          (lostHandler && versions && !reached.get(at)?.some((edge) => handled.has(idOf(edge.target)))),
      )
      .map((at) => ({ at, cause, message }));
  });
}

/** Whether a new line spells the route's last word and is no route itself, as in a table that a loop goes through. */
function isMadeUnseen({ changed }: Comparison, { file, name }: RouteOperation, findings: readonly Placed[]): boolean {
  const versions = changed.get(file);
  const word = name.match(/(?<=\/)[\w-]+/g)?.at(-1);
  if (!versions || !word) return false;
  const routeLines = new Set(findings.flatMap((one) => (one.kind === "route" && one.file === file ? one.line : [])));
  return [...changedLinesOf(versions, "after")].some(
    (line) => !routeLines.has(line) && new RegExp(`["'\`/]${word}\\b`).test(versions.after?.lines[line - 1] ?? ""),
  );
}
