import path from "node:path";
import type { GraphNode, IndexedFile } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { definitionsOf } from "../../search/definitions.ts";
import { Matches } from "../../search/matches.ts";
import { passagesQuoting } from "../../search/phrase.ts";
import { conceptsOf } from "../../search/query.ts";
import type { Clues, Mention } from "./clues.ts";

export type LeadKind = "frame" | "path" | "name" | "message" | "callee";

/** A place in the code that a clue points at. */
export interface Lead {
  kind: LeadKind;
  file: IndexedFile;
  line?: number;
  /** From 0 to 1. */
  strength: number;
  /** For the reader. */
  reason: string;
}

/** A name with more meanings points at none of them. */
const MAX_MEANINGS = 12;
const MAX_CALLEES = 400;

export async function leadsFrom(reading: Reading, matches: Matches, clues: Clues): Promise<Lead[]> {
  const named = namedSymbols(reading, matches, clues);
  return [
    ...mentionLeads(reading, clues.mentions),
    ...moduleLeads(reading, clues),
    ...named.map(
      ({ node: { file, line, qualifiedName }, strength }): Lead => ({
        kind: "name",
        file,
        line,
        strength,
        reason: `defines ${qualifiedName}`,
      }),
    ),
    ...clues.messages.flatMap((message) => messageLeads(reading, message)),
    ...(await calleeLeads(reading, named)),
  ];
}

function mentionLeads({ catalog }: Reading, mentions: readonly Mention[]): Lead[] {
  const stems = new Set(mentions.map((mention) => path.posix.parse(mention.path).name));
  const files = catalog.filesWithStem(stems).filter(({ source }) => source === "code");
  let framesInside = 0;
  return mentions.flatMap((mention): Lead[] => {
    const meant = filesMeant(files, mention.path);
    if (meant.length === 0) return [];
    if (mention.distance === undefined) {
      return meant.map((file) => ({
        kind: "path",
        file,
        line: mention.line,
        strength: 1 / meant.length,
        reason: "named in the text",
      }));
    }
    const strength = 1 / (1 + 0.5 * framesInside++) / meant.length;
    return meant.map((file) => {
      // The report's lines are those of another version, so the name is the better guide.
      const namesakes = mention.name ? catalog.symbolsIn(file).filter(({ name }) => name === mention.name) : [];
      const { line = 0 } = mention;
      const [node] = namesakes.sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line));
      const isAgreed = !node || (line >= node.firstLine && line <= node.lastLine);
      return { kind: "frame", file, line: isAgreed ? mention.line : node.line, strength, reason: "in the stack trace" };
    });
  });
}

/** The files whose paths end most like this one. A folder that disagrees, as that of another package does, rules a file out. */
function filesMeant(files: readonly IndexedFile[], written: string): IndexedFile[] {
  const steps = written
    .split("/")
    .filter((step) => step !== "" && step !== ".")
    .reverse();
  const shared = files.map((file) => {
    const own = file.path.split("/").reverse();
    const differs = steps.findIndex((step, index) => step !== own[index]);
    const count = differs < 0 ? steps.length : differs;
    const isInstalled = /\/(site-packages|dist-packages|node_modules|lib\/python[\d.]*)\//i.test(written);
    return count > 1 || differs < 0 || (count === 1 && own.length === 2 && !isInstalled) ? count : 0;
  });
  const most = Math.max(1, ...shared);
  const meant = files.filter((_, index) => shared[index] === most);
  return meant.length > MAX_MEANINGS ? [] : meant;
}

/** Dotted names such as `shop.billing.invoice`, with or without a symbol after them. */
function moduleLeads({ catalog }: Reading, { names }: Clues): Lead[] {
  const dotted = [...names]
    .filter(([name]) => /\.|::/.test(name))
    .map(([name, weight]) => ({ steps: name.split(/\.|::/), weight }));
  const files = catalog.filesWithStem(dotted.flatMap(({ steps }) => steps.slice(1))).filter(({ language }) => language);
  return dotted.flatMap(({ steps, weight }) => {
    const tails = steps.slice(1).map((_, index) => `/${steps.slice(0, index + 2).join("/")}`);
    const meant = files.filter((file) => tails.some((tail) => file.path.replace(/\.\w+$/, "").endsWith(tail)));
    return meant.map(
      (file): Lead => ({ kind: "path", file, strength: weight / meant.length, reason: "named in the text" }),
    );
  });
}

interface Named {
  node: GraphNode;
  strength: number;
}

function namedSymbols(reading: Reading, matches: Matches, { names }: Clues): Named[] {
  const strongest = new Map<number, Named>();
  for (const [name, weight] of names) {
    const all = definitionsOf(reading, matches, name).filter(({ kind }) => kind !== "field" && kind !== "namespace");
    const own = all.filter(({ file }) => file.role === "own");
    const nodes = own.length > 0 ? own : all;
    const meanings = new Set(nodes.map(({ file }) => file.id)).size;
    if (meanings > MAX_MEANINGS) continue;
    for (const node of nodes) {
      const strength = weight / meanings;
      if (strength > (strongest.get(node.id)?.strength ?? 0)) strongest.set(node.id, { node, strength });
    }
  }
  return [...strongest.values()];
}

function messageLeads(reading: Reading, message: string): Lead[] {
  const matches = new Matches(reading.catalog, { sources: ["code"] }, conceptsOf(message));
  const passages = [...passagesQuoting(reading, matches, message).keys()];
  const own = passages.filter((passage) => matches.corpus.fileAt(passage).role === "own").length;
  return passages.flatMap((passage): Lead[] => {
    const file = reading.catalog.fileById(matches.corpus.fileAt(passage).id);
    const line = matches.corpus.firstLine(passage);
    return file
      ? [{ kind: "message", file, line, strength: 1 / Math.max(1, own), reason: "holds the quoted message" }]
      : [];
  });
}

/** A report names what its author called; the fault often lies in what that calls. */
async function calleeLeads({ graph, catalog }: Reading, named: readonly Named[]): Promise<Lead[]> {
  const callers = new Map(named.filter(({ strength }) => strength >= 0.3).map((entry) => [entry.node.id, entry]));
  if (callers.size === 0) return [];
  const edges = await graph.edges([...callers.keys()], "out", ["calls", "extends"], MAX_CALLEES * 10);
  const nodes = catalog.nodes(edges.map(({ target }) => target));
  const across = edges.filter(
    ({ source, target, possible }) => !possible && callers.get(source)?.node.file.id !== nodes.get(target)?.file.id,
  );
  const pairs = new Map(across.map((edge) => [`${edge.source} ${edge.target}`, edge]));
  return [...pairs.values()].flatMap(({ source, target }): Lead[] => {
    const caller = callers.get(source);
    const node = nodes.get(target);
    if (!caller || !node) return [];
    return [
      {
        kind: "callee",
        file: node.file,
        line: node.line,
        strength: caller.strength / 2,
        reason: `used by ${caller.node.name}`,
      },
    ];
  });
}
