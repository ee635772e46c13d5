import * as z from "zod";
import { distinct } from "../base/collections.ts";
import { type GraphNode, type IndexedFile, isThing, placeOf } from "../graph/model.ts";
import { stepFrom } from "../graph/neighbors.ts";
import { basisOf, citeFile } from "../graph/provenance.ts";
import type { Reading } from "../graph/reading.ts";
import { byImportance, siteOf } from "../graph/relations.ts";
import { numberedLines, sourceRange } from "../graph/source.ts";
import { isChoice, type Lines, type Subject } from "../graph/targets/resolve.ts";
import { CALLABLE_KINDS } from "../languages/facts.ts";
import { notePartlyRead } from "../search/mentions/mentions.ts";
import { choiceDraft } from "./choice.ts";
import { defineTool } from "./define.ts";
import type { Part } from "./draft.ts";
import { resolveInGraph } from "./target.ts";

/** How many lines to show on each side of a line that is in no definition. */
const CONTEXT_LINES = 10;
const MAX_STATEMENT_LINES = 80;
const MAX_OUTLINE_FILES = 300;

export const graphGetSymbol = defineTool({
  name: "graph_get_symbol",
  description:
    "Read code without opening files: a symbol's line-numbered source, the outline of a file or module, or a range of lines (path:10-40).",
  input: z.object({ target: z.string().trim().min(1) }),
  async run({ target }, reading) {
    const subject = resolveInGraph(reading, target);
    if (isChoice(subject)) return choiceDraft(subject, { symbols: [] });
    if (subject.kind === "symbol" && isThing(subject.node)) {
      return { fields: { symbols: [] }, parts: await declarationsOf(reading, subject.node) };
    }
    if (subject.kind === "file") notePartlyRead(reading, [subject.file]);
    if (subject.kind !== "module") return { fields: { symbols: [] }, parts: partsOf(reading, subject) };
    return { fields: { symbols: [] }, ...moduleOutline(reading, subject.id) };
  },
});

function partsOf(reading: Reading, subject: Subject & { kind: "symbol" | "file" }): Part[] {
  const { lines } = subject;
  const isRange = lines !== undefined && lines.last > lines.first;
  if (subject.kind === "symbol") {
    const { node } = subject;
    const isWhole = !isRange || (lines.first === node.firstLine && lines.last === node.lastLine);
    if (!isWhole) return [excerpt(reading, node.file, lines, node.lastLine >= lines.last ? node : undefined)];
    const source = numberedLines(reading, node.file, node.firstLine, node.lastLine);
    return [{ ...entry(reading, node, true), body: { field: "source", lines: source } }];
  }
  const { file } = subject;
  if (isRange) return [excerpt(reading, file, lines)];
  if (lines) return [excerpt(reading, file, { first: lines.first - CONTEXT_LINES, last: lines.last + CONTEXT_LINES })];
  const outline = outlineOf(reading, file).map((node) => entry(reading, node, false));
  return outline.length > 0 ? outline : [excerpt(reading, file, { first: 1, last: file.lines })];
}

/** The lines that create, set or map a thing. */
async function declarationsOf(reading: Reading, thing: GraphNode): Promise<Part[]> {
  const { qualifiedName: symbol, kind } = thing;
  const declarations = (await stepFrom(reading, [thing], "in", ["declares"])).filter(({ possible }) => !possible);
  if (declarations.length === 0)
    reading.caveats.note(`Nothing indexed declares ${symbol}. graph_neighbors lists its uses.`);
  return distinct(declarations.sort(byImportance), siteOf).map(({ source: { file }, line }) => {
    const last =
      kind === "table" ? endOfStatement(sourceRange(reading, file, line, line + MAX_STATEMENT_LINES)) + line : line;
    return {
      list: "symbols",
      value: { symbol, kind, at: placeOf(file.path, line, last) },
      body: { field: "source", lines: numberedLines(reading, file, line, last) },
      evidence: [citeFile(reading.catalog, file)],
    };
  });
}

/** The offset of the line on which the first line's round brackets close. */
function endOfStatement(lines: readonly string[]): number {
  let open = 0;
  const end = lines.findIndex((line) => {
    open += line.split("(").length - line.split(")").length;
    return open <= 0;
  });
  return Math.max(0, end);
}

function outlineOf({ catalog }: Reading, file: IndexedFile): GraphNode[] {
  const symbols = catalog.symbolsIn(file);
  const local = new Set<number>();
  for (const { id, kind, parent } of symbols) if (CALLABLE_KINDS.has(kind) || local.has(parent)) local.add(id);
  return symbols.filter(({ parent, kind }) => !local.has(parent) || kind === "operation");
}

/** What a module exports at its top level, from the files nearest to it down. */
function moduleOutline(reading: Reading, id: string) {
  const code = reading.catalog.filesUnder(id).filter(({ language }) => language !== null);
  const own = code.filter(({ role }) => role === "own");
  const files = (own.length > 0 ? own : code).sort((a, b) => a.path.split("/").length - b.path.split("/").length);
  if (files.length > MAX_OUTLINE_FILES) {
    reading.caveats.note(`${MAX_OUTLINE_FILES} of its ${files.length} files are outlined; ask for a folder in it.`);
  }
  const parts = files.slice(0, MAX_OUTLINE_FILES).flatMap((file) => {
    const top = reading.catalog.topLevelOf(file);
    const shown = top.some(({ exported }) => exported) ? top.filter(({ exported }) => exported) : top;
    return shown.map((node) => entry(reading, node, false));
  });
  return { parts, truncated: files.length > MAX_OUTLINE_FILES };
}

/** An outline gives only the first sentence of the documentation. */
function entry({ catalog }: Reading, node: GraphNode, wholeDoc: boolean): Part {
  const { qualifiedName: symbol, kind, signature, file } = node;
  const doc = wholeDoc ? node.doc : node.doc?.split(/(?<=[.。])\s/, 1)[0];
  const at = placeOf(file.path, node.line, node.lastLine);
  return {
    list: "symbols",
    value: { symbol, kind, at, signature, doc, entry: wholeDoc ? node.entry : undefined },
    evidence: [citeFile(catalog, file)],
  };
}

function excerpt(reading: Reading, file: IndexedFile, lines: Lines, around?: GraphNode): Part {
  const first = Math.max(1, lines.first);
  const last = Math.min(lines.last, file.lines);
  const symbol = around?.qualifiedName ?? file.path;
  const signature = around?.signature ?? "";
  return {
    list: "symbols",
    value: { symbol, kind: "lines", at: placeOf(file.path, first, last), signature },
    body: { field: "source", lines: numberedLines(reading, file, first, last) },
    evidence: [citeFile(reading.catalog, file)],
    basis: [basisOf(file)],
  };
}
