import path from "node:path";
import { maskProse } from "../../base/masking/file.ts";
import type { IndexedFile } from "../../graph/model.ts";
import { citeRepo, type Evidence, lowestTier, type Tier } from "../../graph/provenance.ts";
import type { Reading } from "../../graph/reading.ts";
import { withPlaces } from "../claims/parse.ts";
import { type Claim, claimsOf } from "../claims/standing.ts";
import { factsOfFolder } from "../facts/on-demand.ts";
import { contentWith } from "../facts/page.ts";
import { workspaceFacts } from "../facts/workspace.ts";
import { OWN_WIKI } from "../locations.ts";
import { allNotes, isNoteFile } from "../notes/notes.ts";
import {
  type FoundPage,
  findPage,
  isAboutHidden,
  loadPage,
  mayDescribe,
  PAGE_NAME,
  shelfOf,
  WORKSPACE,
} from "../shelves/find.ts";
import { composePage, parsePage } from "../shelves/format.ts";
import { type MergedLine, mergeEdited } from "./edited.ts";
import { linesToHide } from "./hidden.ts";

export interface PageLine {
  /** As it is served: a model's citations follow their lines when those move. */
  text: string;
  /** As it is in the file. Unlike `text` and `tier`, it costs no look at the cited lines. */
  written: string;
  /** Its line in the page's file; 0 for a fresh fact on an edited page. */
  number: number;
  basis: "source" | "prose";
  /** The lowest tier of the claims on this line. */
  tier?: Tier;
}

export interface Page {
  moduleId: string;
  /** The file's path in the index. A folder that is too small for a page of its own gets one made on demand. */
  path: string;
  /** "other" is a person or another tool, and also a generated page that was edited. */
  author: "facts" | "model" | "other";
  /** The model that wrote it, or the text that was edited. */
  writer?: string;
  /** Of a model's page: a hash of what it was written from. */
  inputs?: string;
  /** The front matter's `source` and `commit_sha`. */
  sources: string[];
  commit?: string;
  evidence: Evidence[];
  /** The body, as this caller may see it. */
  lines: PageLine[];
  /** They are looked up on first use, for only the lines that an answer holds. */
  claimsIn(firstLine?: number, lastLine?: number): Claim[];
  /** The file names of the module's decision records. */
  adrRefs: string[];
  /** Why the front matter was not read. */
  problem?: string;
}

/** The page that is served for a module or a folder. `moduleId` is in the form that `moduleIdFrom` gives. */
export function readPage(reading: Reading, moduleId: string): Page | undefined {
  const { page, records } = findPage(reading, moduleId);
  if (page) return viewOf(reading, moduleId, page, records);
  const facts = factsOfFolder(reading, moduleId);
  if (!facts && records.length === 0) return undefined;
  const stored = facts ? parsePage(composePage(contentWith(facts))) : parsePage("");
  return viewOf(
    reading,
    moduleId,
    { ...stored, path: `${OWN_WIKI}/private/${moduleId}/index.md`, isOwn: true },
    records,
  );
}

/** A file whose source is "wiki". Undefined when it is hidden from the caller, or another page is served in its place. */
export function readPageFile(reading: Reading, file: IndexedFile): Page | undefined {
  if (isNoteFile(file.path) && !allNotes(reading).some((note) => note.file.id === file.id)) return undefined;
  const place = shelfOf(reading, file.path);
  if (!place || !mayDescribe(reading, place.shelf, place.moduleId)) return undefined;
  const { page, records } = findPage(reading, place.moduleId);
  if (PAGE_NAME.test(path.posix.basename(file.path))) {
    return page?.path === file.path ? viewOf(reading, place.moduleId, page, records) : undefined;
  }
  const other = loadPage(reading, place.shelf, file.path.slice(place.shelf.prefix.length));
  return other && !isAboutHidden(reading, other) ? viewOf(reading, place.moduleId, other, records) : undefined;
}

function viewOf(reading: Reading, moduleId: string, page: FoundPage, adrRefs: string[]): Page {
  const texts = page.body === "" ? [] : maskProse(page.body).split("\n");
  const factsAt = page.isOwn ? page.factsAt : undefined;
  const factsLine = factsAt === undefined ? texts.length : page.body.slice(0, factsAt).split("\n").length - 1;
  const served = servedLines(reading, moduleId, page, texts);
  const textOf = (line: MergedLine) => (typeof line === "number" ? (texts[line] ?? "") : line);
  const isFact = (line: MergedLine | undefined) => typeof line !== "number" || line >= factsLine;
  const hide = linesToHide(served.map(textOf), (index) => isFact(served[index]), reading.catalog.hidden);
  const shown = served.filter((_, index) => !hide.has(index));
  const generated = page.isOwn ? page.generated : undefined;
  const generator = generated?.written ? "model" : "facts";
  const author = generated ? generator : "other";
  const isShown = new Set(shown);
  const prose = texts.slice(0, factsLine).map((text, index) => (isShown.has(index) ? text : ""));
  const claimsIn = claimsOf(reading, moduleId, prose, page.offset);

  const lineAt = (line: MergedLine): PageLine => {
    const written = textOf(line);
    const number = typeof line === "number" ? page.offset + line + 1 : 0;
    if (isFact(line)) return { text: written, written, number, basis: "source" };
    return {
      written,
      number,
      basis: "prose",
      get text() {
        const [claim] = author === "model" ? claimsIn(number, number) : [];
        return claim ? withPlaces(written, claim.citations) : written;
      },
      get tier() {
        return lowestTier(claimsIn(number, number).map(({ tier }) => tier));
      },
    };
  };
  const sources = page.fields.source ?? [];
  const commit = page.fields.commit_sha?.[0];
  return {
    moduleId,
    path: page.path,
    author,
    writer: page.fields.written_by?.[0],
    inputs: generated?.written?.inputs,
    sources,
    commit,
    evidence: [
      ...evidenceOf(reading, moduleId, page, author !== "other"),
      ...(shown.some((line) => typeof line === "string" && line !== "") ? citeRepo(reading.catalog, moduleId) : []),
    ],
    lines: shown.map(lineAt),
    claimsIn,
    adrRefs,
    problem: page.problem,
  };
}

function servedLines(
  reading: Reading,
  moduleId: string,
  { isOwn, edits, path: file }: FoundPage,
  texts: readonly string[],
): MergedLine[] {
  if (!isOwn || !edits || !PAGE_NAME.test(path.posix.basename(file))) return [...texts.keys()];
  const facts = moduleId === WORKSPACE ? workspaceFacts(reading) : factsOfFolder(reading, moduleId);
  const fresh = facts && (edits.prose > 0 ? facts.belowProse : contentWith(facts).facts);
  return mergeEdited(texts, edits.isFact, edits.prose, fresh?.split("\n") ?? []);
}

function evidenceOf({ catalog }: Reading, moduleId: string, page: FoundPage, isGenerated: boolean): Evidence[] {
  if (isGenerated && moduleId === WORKSPACE) return catalog.repos.flatMap(({ name }) => citeRepo(catalog, name));
  const commit = page.fields.commit_sha?.[0]?.replace(/^([\da-f]{7})[\da-f]{33,}$/i, "$1") ?? "worktree";
  const sources = page.fields.source?.length ? page.fields.source : [page.path];
  const dirty = isGenerated && commit !== "worktree" && catalog.hasDirtyFiles(moduleId) ? "+dirty" : "";
  return page.body === "" ? [] : sources.map((source) => maskProse(`${source}@${commit}${dirty}`));
}
