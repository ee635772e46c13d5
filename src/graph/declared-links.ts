import { fileNode } from "./catalog.ts";
import { type GraphNode, isUnder } from "./model.ts";
import type { Reading } from "./reading.ts";
import type { Relation } from "./relations.ts";
import type { Direction } from "./store.ts";
import { matchPaths } from "./targets/resolve.ts";

/** An entry of `links` in the settings, with the paths of its ends. */
export interface DeclaredLink extends Relation {
  from: string;
  to: string;
}

/** The links whose ends both exist for this caller. */
export function declaredLinks(reading: Reading): DeclaredLink[] {
  return reading.settings.links.flatMap((link): DeclaredLink[] => {
    const source = endOf(reading, link.from);
    const target = endOf(reading, link.to);
    if (!source || !target) return [];
    const ends = { source, target, from: source.qualifiedName, to: target.qualifiedName };
    return [{ kind: "depends_on", line: 1, possible: false, ...ends }];
  });
}

/** The links that enter or leave a file or module. */
export function linksAcross(reading: Reading, path: string, direction: Direction): DeclaredLink[] {
  return declaredLinks(reading).filter(({ from, to }) => {
    const [near, far] = direction === "in" ? [to, from] : [from, to];
    return (isUnder(near, path) || isUnder(path, near)) && !isUnder(path, far);
  });
}

/** A folder is named by its path, and placed at its topmost file. */
export function endOf(reading: Reading, written: string): GraphNode | undefined {
  const [match, ...rivals] = matchPaths(reading, written);
  if (!match || rivals.length > 0) return undefined;
  if (typeof match !== "string") return fileNode(match);
  const [file] = reading.catalog.topmostFiles(match, 1);
  return file && { ...fileNode(file), qualifiedName: match };
}
