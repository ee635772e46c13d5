// One function may be written once for each platform or service of a repository.
import type { Arguments, Reference, Resolver, Value, Values } from "./model.ts";
import { parameterType, sameType } from "./overloads.ts";
import { foldersAbove } from "./project.ts";

/** Of callees with the same parameters in several files, those nearest to the caller. */
export function nearestCopies(callees: Values, { file }: Arguments, resolver: Resolver): Values {
  if (callees.length < 2) return callees;
  const isFree = (value: Value): value is Reference => value.kind === "symbol" && !value.receiver;
  const free = callees.filter(isFree);
  if (free.every(({ symbol }) => symbol.file === free[0]?.symbol.file)) return callees;
  const folders = foldersAbove(file.path);
  const distance = ({ symbol }: Reference) =>
    folders.filter((folder) => !symbol.file.path.startsWith(`${folder}/`)).length;
  const typesOf = ({ symbol }: Reference) =>
    (resolver.project.header(symbol).parameters ?? []).map(
      (_, at) => parameterType(resolver, { kind: "symbol", symbol }, at)[0],
    );
  const areCopies = (one: Reference, other: Reference) => {
    const mine = typesOf(one);
    const theirs = typesOf(other);
    return mine.length === theirs.length && mine.every((type, at) => sameType(type, theirs[at], true));
  };
  return callees.filter(
    (one) => !isFree(one) || !free.some((other) => distance(other) < distance(one) && areCopies(one, other)),
  );
}
