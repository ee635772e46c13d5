import { compareText } from "../../graph/model.ts";
import { asText } from "../markdown.ts";
import { totalsOf } from "../rows.ts";
import type { Flow } from "./flows.ts";
import { placeIn, type Subject } from "./text.ts";
import { touchesOf } from "./traffic.ts";
import { isRead, type Touch } from "./wiring.ts";

const FOR_EACH_PART = 2;
const MAX_CORE = 5;

/** The files of an application by the part that each plays. */
export function keyFiles(subject: Subject, flows: readonly Flow[]): string[] {
  const { outline, id, words } = subject;
  const digests = outline.digestsUnder(id);
  const entrances = outline.entrancesOf(id);
  const most = (paths: readonly string[], least = 1) =>
    totalsOf(paths.map((path) => [path, 1]))
      .flatMap(([path, count]) => (count >= least ? path : []))
      .slice(0, FOR_EACH_PART);
  const routes = new Set(digests.flatMap(({ operations }) => operations.filter(isRead)));
  const touching = (prefix: string, ...does: Touch["does"][]) =>
    touchesOf(outline, id, prefix, ...does).flatMap(({ target, by }) => (routes.has(target) ? [] : by.path));
  const large = digests.flatMap(({ largest }) => largest);
  const passed = new Set(flows.flatMap(({ through }) => through.map(({ file }) => file.path)));
  const core = large.toSorted(
    (a, b) =>
      b.weight * (1 + Number(passed.has(b.path))) - a.weight * (1 + Number(passed.has(a.path))) ||
      compareText(a.path, b.path),
  );

  const parts = new Map<string, string[]>();
  const cast = (part: string, paths: readonly string[]) => {
    for (const path of paths) parts.set(path, [...(parts.get(path) ?? []), part]);
  };
  cast(words.starts, startsOf(subject));
  cast(
    words.routes,
    most(
      digests.flatMap(({ routers }) =>
        Object.entries(routers).flatMap(([path, count]) => Array<string>(count).fill(path)),
      ),
      3,
    ),
  );
  cast(words.handlers, most(entrances.map(({ handler }) => handler.path)));
  cast(words.clients, most(touching("", "invokes", "publishes"), 2));
  cast(words.schema, most(touching("table:", "declares"), 2).slice(0, 1));
  cast(words.queries, most(touching("table:", "reads", "writes"), 3));
  cast(words.settings, most(touching("env:", "reads"), 3).slice(0, 1));
  cast(
    words.core,
    core
      .filter(({ path }) => !parts.has(path))
      .slice(0, MAX_CORE)
      .map(({ path }) => path),
  );
  const docs = new Map(large.map(({ path, doc }) => [path, doc]));
  return [...parts].map(([path, played]) => {
    const doc = docs.get(path);
    return `- ${placeIn(subject, { path })}: ${played.join(", ")}${doc ? `. ${asText(doc)}` : ""}`;
  });
}

/** Those nearest to the top, or those that have a `main`. A `main` in a file of another name is a tool's, if there are several. */
function startsOf({ outline, id }: Subject): string[] {
  const digests = outline.digestsUnder(id);
  const mains = digests.flatMap((digest) => digest.mains);
  const depth = (path: string) => path.slice(id.length + 1).split("/").length;
  const named = digests.flatMap(({ starts }) => starts).filter((path) => depth(path) <= 2 || mains.includes(path));
  return (named.length === 0 && mains.length === 1 ? mains : named)
    .sort((a, b) => depth(a) - depth(b))
    .slice(0, FOR_EACH_PART);
}
