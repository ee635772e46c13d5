// Links files and turns the results into rows. It touches no database, so it runs in any thread.
import { messageOf } from "../../base/errors.ts";
import type { SqlValue } from "../../base/sqlite.ts";
import { type FileRole, nodeId, repoNameOf } from "../../graph/model.ts";
import type { Finding } from "../../wiring/findings.ts";
import { createWiredLinker, type WiredLinker, type WiredLinks } from "../../wiring/link.ts";
import { type FactsSource, ParsedFacts } from "./parsed-facts.ts";
import { thingRows } from "./thing-rows.ts";

export interface FileToLink {
  id: number;
  path: string;
  role: FileRole;
}

/** The rows of several files, by their table. */
export interface LinkedRows {
  tables: Record<"symbols" | "edges" | "unresolved" | "settled" | "framework_calls" | "repo_uses", SqlValue[][]>;
  files: (FileToLink & { problem?: string; lookups: Uint32Array<ArrayBuffer>; findings: Finding[] })[];
}

const LINK_FAILURE = "could not be linked";

export class RowLinker {
  #current: { facts: ParsedFacts; linker: WiredLinker } | undefined;

  constructor(
    private readonly source: FactsSource,
    private readonly idOf: (path: string) => number | undefined,
  ) {}

  link(files: readonly FileToLink[]): LinkedRows {
    const tables = { symbols: [], edges: [], unresolved: [], settled: [], framework_calls: [], repo_uses: [] };
    const rows: LinkedRows = { tables, files: [] };
    for (const file of files) {
      const { links, problem } = this.#linksOf(file);
      this.#addRows(rows.tables, file, links);
      const findings = links.findings.filter(({ kind }) => kind !== "named" && kind !== "entry");
      rows.files.push({ ...file, problem, lookups: new Uint32Array(links.lookups), findings });
    }
    // Of an edge that is found twice on a line, the certain one stays.
    rows.tables.edges.sort((a, b) => Number(a[4]) - Number(b[4]));
    return rows;
  }

  #linksOf({ path, role }: FileToLink): { links: WiredLinks; problem?: string } {
    if (!this.#current || this.#current.facts.isFull) {
      const facts = new ParsedFacts(this.source);
      this.#current = { facts, linker: createWiredLinker(facts) };
    }
    const { facts, linker } = this.#current;
    try {
      return { links: linker.link(path, role), problem: facts.facts(path)?.problem };
    } catch (error) {
      if (String(error).startsWith("SqliteError")) throw error;
      const links = { edges: [], unresolved: [], findings: [], lookups: [] };
      return { links, problem: `${LINK_FAILURE}: ${messageOf(error)}` };
    }
  }

  #addRows(tables: LinkedRows["tables"], { id, path, role }: FileToLink, links: WiredLinks): void {
    const { idOf } = this;
    const reached = new Set<string>();
    for (const { kind, from, line, toPath, toKey, possible } of links.edges) {
      const target = idOf(toPath);
      if (target !== undefined)
        tables.edges.push([nodeId(id, from), nodeId(target, toKey), kind, line, possible ? 1 : 0]);
      reached.add(toPath);
    }
    for (const repo of new Set([...reached].map(repoNameOf)))
      if (repo !== repoNameOf(path)) tables.repo_uses.push([id, repo]);
    if (links.settled?.size) tables.settled.push([id, JSON.stringify(Object.fromEntries(links.settled))]);

    const named = links.findings.filter((finding) => finding.kind === "named");
    const things = thingRows({ id, path, idOf }, named);
    for (const symbol of things.symbols) tables.symbols.push(symbol);
    for (const edge of things.edges) tables.edges.push(edge);
    for (const { handler, how } of links.findings.filter((finding) => finding.kind === "entry")) {
      const holder = idOf(handler.path);
      if (holder !== undefined) tables.framework_calls.push([nodeId(holder, handler.key), how, id]);
    }
    // A name alone, in code that the project did not write, says too little to be shown.
    if (role === "vendored" || role === "generated") return;
    for (const { from, name, line, member } of links.unresolved)
      tables.unresolved.push([nodeId(id, from), name, line, Number(member)]);
  }
}
