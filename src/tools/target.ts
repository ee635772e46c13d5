import { Caveats } from "../graph/caveats.ts";
import type { Reading } from "../graph/reading.ts";
import { type Choice, isChoice, MAX_CANDIDATES, resolveTarget, type Subject } from "../graph/targets/resolve.ts";
import { codeOf, moduleTree } from "../wiki/modules.ts";
import { findPage } from "../wiki/shelves/find.ts";

/** For a module that is only a page: the folders and files that its `source` names. Undefined for any other id. */
export function codeOfPage(reading: Reading, id: string): string[] | undefined {
  const { catalog } = reading;
  if (catalog.hasFolder(id) || !moduleTree(reading).ids.has(id)) return undefined;
  return codeOf(catalog, id, findPage(reading, id).page?.fields.source);
}

/**
 * Like `resolveTarget`, and a page that names nothing in the code stands for its `source`. For a caller that leaves
 * tests out, a namesake in a test is no second meaning.
 */
export function resolveInGraph(reading: Reading, target: string, withTests = true): Subject | Choice {
  const attempt = new Caveats();
  const found = resolveTarget({ ...reading, caveats: attempt }, target);
  const meant = isChoice(found) && !withTests ? onlyOutsideTests(reading, found) : undefined;
  if (meant) {
    reading.caveats.note(`Taken as ${meant}, since its other meanings are in tests.`);
    return resolveTarget(reading, meant);
  }
  const code = isChoice(found) && found.kind === "suggestions" ? codeOfPage(reading, target) : undefined;
  if (!code) {
    for (const note of attempt.notes) reading.caveats.note(note);
    return found;
  }
  reading.caveats.note(`${target} is a wiki page about ${code.slice(0, 3).join(", ") || "no indexed code"}.`);
  const [only] = code;
  if (only === undefined) return { kind: "module", id: target };
  return code.length === 1 ? resolveTarget(reading, only) : { kind: "candidates", targets: code };
}

function onlyOutsideTests({ catalog }: Reading, { kind, targets }: Choice): string | undefined {
  const outside = targets.filter((target) => catalog.file(target.replace(/(#.*|:\d+)$/, ""))?.role !== "test");
  // A list that was cut may hide a second one.
  return kind === "candidates" && targets.length < MAX_CANDIDATES && outside.length === 1 ? outside[0] : undefined;
}
