import { chunks, groupBy } from "../base/collections.ts";
import type { Reach } from "../graph/further.ts";
import { compareText, type GraphNode, type IndexedFile, placeOf, repoNameOf } from "../graph/model.ts";
import { farEnd, type Neighbor } from "../graph/neighbors.ts";
import { citeRepo } from "../graph/provenance.ts";
import type { Reading } from "../graph/reading.ts";
import { shownKind, siteOf } from "../graph/relations.ts";
import { entryOf, type Subject } from "../graph/targets/resolve.ts";
import type { Mention } from "../search/mentions/mentions.ts";
import type { Quoter } from "./code.ts";
import { beginnings, type Call, type Item } from "./plan.ts";

const MAX_ROWS = 400;
/** Only so many rows of a list quote their line, since each may be another file to read. */
const QUOTED_ROWS = 25;
const LINES_PER_ROW = 40;

export interface Heading {
  title: string;
  value: number;
  call: Call;
}

/** A section of the graph with a row for each entry. None, when there is no entry. */
export function listItem<Entry>(
  { catalog }: Reading,
  { title, value, call }: Heading,
  entries: readonly Entry[],
  rowOf: (entry: Entry, index: number) => { path: string; text: string },
): Item[] {
  if (entries.length === 0) return [];
  const forms = () => {
    const rows = entries.slice(0, MAX_ROWS).map(rowOf);
    return beginnings({ lines: rows.map(({ text }) => text), evidence: [] }).map((form) => {
      const shown = rows.slice(0, form.lines.length - Number(form.lines.length < rows.length));
      const more = shown.length < entries.length ? [`… ${entries.length - shown.length} more lines`] : [];
      const repos = new Set(shown.map(({ path }) => repoNameOf(path)));
      return {
        lines: [...shown.map(({ text }) => text), ...more],
        evidence: [...repos].flatMap((repo) => citeRepo(catalog, repo)),
      };
    });
  };
  return [
    { kind: "graph", title: `${title} (${entries.length})`, value, call, forms, isPartial: entries.length > MAX_ROWS },
  ];
}

/** What a framework calls must not look unused. */
export function noteEntry({ caveats }: Reading, subject: Subject): void {
  const entry = entryOf(subject);
  if (entry) caveats.note(`A framework calls it (entry: ${entry}).`);
}

/** Who uses something: where, in what, and the line itself. */
export function usersItem(reading: Reading, quoter: Quoter, heading: Heading, users: readonly Neighbor[]): Item[] {
  return listItem(reading, heading, users, (step, index) => {
    const { file, kind, entry } = farEnd(step);
    const isQuoted = index < QUOTED_ROWS && step.depth === 1;
    const line = isQuoted ? quoter.lineOnce(step.source.file, step.line) : undefined;
    const relation = `${shownKind(reading, step)} ${step.target.qualifiedName}`;
    const owner = kind === "file" ? "" : ` ${step.source.qualifiedName}${entry ? ` (${entry})` : ""}`;
    return { path: file.path, text: `${siteOf(step)}${owner}${line ? `: ${line}` : ` ${relation}`}` };
  });
}

/** The lines that spell a name, a row for each file. The first files of code have their lines quoted. */
export function mentionsItem(reading: Reading, quoter: Quoter, heading: Heading, mentions: readonly Mention[]): Item[] {
  let quoted = 0;
  const rows = mentions.flatMap(({ file, lines }) => {
    const isQuoted = file.source === "code" && file.role !== "test" && quoted + lines.length <= QUOTED_ROWS;
    if (isQuoted) quoted += lines.length;
    return chunks(lines, isQuoted ? 1 : LINES_PER_ROW).map((row) => ({ file, lines: row, isQuoted }));
  });
  return listItem(reading, heading, rows, ({ file, lines, isQuoted }) => {
    const text = isQuoted ? quoter.lineOnce(file, lines[0] ?? 1) : undefined;
    return { path: file.path, text: `${file.path}:${lines.join(",")}${text ? `: ${text}` : ""}` };
  });
}

/** What something uses: each definition once, with its signature. */
export function usedItem(reading: Reading, quoter: Quoter, heading: Heading, used: readonly Neighbor[]): Item[] {
  const nodes = [...new Map(used.map(({ target }) => [target.id, target])).values()];
  return listItem(reading, heading, nodes, ({ file, line, kind, name, qualifiedName, signature }) => {
    const what = quoter.holds(file, line) ? qualifiedName : signature.replace(`${name}(`, () => `${qualifiedName}(`);
    return { path: file.path, text: kind === "file" ? file.path : `${placeOf(file.path, line)} ${what}` };
  });
}

/** Test files, each with the tests in it that reach the code, the nearest first. */
export function testsItem(reading: Reading, heading: Heading, reached: readonly Reach[]): Item[] {
  const tests = groupBy(
    reached.filter(({ file }) => file.role === "test"),
    ({ file }) => file.path,
  );
  const depthOf = ([first]: Reach[]) => first?.depth ?? 0;
  const files = [...tests].sort(
    ([a, x], [b, y]) => depthOf(x) - depthOf(y) || y.length - x.length || compareText(a, b),
  );
  return listItem(reading, heading, files, ([path, inside]) => {
    const nodes = [...reading.catalog.nodes(inside.map(({ id }) => id)).values()]
      .filter(({ kind }) => kind !== "file")
      .sort((a, b) => a.line - b.line);
    const lines = new Map(nodes.toReversed().map((node) => [testNameOf(node), node.line]));
    const names = [...lines].sort((a, b) => a[1] - b[1]).map(([name, line]) => `${name}:${line}`);
    const shown = [...names.slice(0, 4), ...(names.length > 4 ? [`${names.length - 4} more`] : [])];
    return { path, text: shown.length > 0 ? `${path} ${shown.join(", ")}` : placeOf(path, inside[0]?.line ?? 1) };
  });
}

/** A helper that is defined inside a test goes by the test's name. */
function testNameOf({ name, qualifiedName }: GraphNode): string {
  return qualifiedName.split(".").findLast((part) => /^test/i.test(part)) ?? name;
}

export function isInTest(step: Neighbor): boolean {
  return farEnd(step).file.role === "test";
}

export function pathsOf(things: readonly { file: IndexedFile }[]): string[] {
  return things.map(({ file }) => file.path);
}
