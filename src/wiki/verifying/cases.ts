import { posix } from "node:path";
import { placeOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { checkClaim } from "../check/check.ts";
import { mentionsOf } from "../check/mentions.ts";
import { namesDeclaredIn } from "../check/names.ts";
import { type Subject, symbolsMeant } from "../check/subject.ts";
import { type Exhibit, exhibitAt, overlap } from "../claims/exhibit.ts";
import { type Anchor, type Entry, Ledger, subjectOf } from "../claims/ledger.ts";
import type { Citation } from "../claims/parse.ts";
import { filesDefining, locate, type Span } from "../claims/spans.ts";
import type { Claim } from "../claims/standing.ts";
import { asCode } from "../markdown.ts";
import { codeOf } from "../modules.ts";
import type { Page } from "../pages/read.ts";
import { filesCited } from "../paths.ts";
import { linesShowing } from "../writing/material.ts";
import { searchFor } from "./search.ts";

const MAX_EXHIBITS = 5;
const MAX_CITED_LINES = 200;

/** A claim after the mechanical check, with the lines that a verifier is to judge it by. */
export interface Case {
  text: string;
  section: string;
  exhibits: Exhibit[];
  anchor: Anchor;
  /** Its lines are gone, and nothing has taken their place. It keeps its old anchor, and stays lapsed. */
  isOrphan?: boolean;
}

/** Without `findsLines`, a claim that cites nothing is only checked. */
export async function casesOf(reading: Reading, page: Page, { findsLines = true } = {}): Promise<Case[]> {
  const entries = Ledger.ifPresent(reading.home)?.entries(page.moduleId);
  const scope = codeOf(reading.catalog, page.moduleId, page.sources);
  const exampleNames = namesDeclaredIn(page.lines.map(({ written }) => written));
  const cases: Case[] = [];
  for (const claim of page.claimsIn()) {
    const { key, text, section } = claim;
    const entry = entries?.get(key);
    const { cited, absent, isAnchored } = citedLines(reading, claim, entry, scope);
    if (absent && isAnchored && entry && !entry.problem) {
      cases.push({ text, section, exhibits: [], anchor: withoutVerdicts(entry), isOrphan: true });
      continue;
    }
    const subject = { text, scope, cited, isStrict: page.author === "model", exampleNames };
    const problem = absent ? whyAbsent(reading, scope, absent) : checkClaim(reading, subject);
    const needsLines = claim.cited.length === 0 && findsLines && !problem;
    const exhibits = needsLines ? (linesKept(reading, claim, entry) ?? (await linesFound(reading, subject))) : cited;
    const spans = exhibits.map(({ span }) => span);
    const writer = entry?.writer ?? (claim.cited.length > 0 ? page.writer : undefined);
    const anchor = { key, subject: subjectOf(text, spans), spans, problem, writer, isRewrite: entry?.isRewrite };
    cases.push({ text, section, exhibits, anchor });
  }
  return cases;
}

function whyAbsent({ catalog }: Reading, scope: readonly string[], { path, first, last }: Citation): string {
  const meant = filesCited(catalog, scope, path);
  const problem =
    meant.length > 1 ? `may mean ${meant.slice(0, 3).join(" or ")}; write more of its path` : "does not exist";
  return `${asCode(placeOf(path, first, last))} ${problem}`;
}

function withoutVerdicts({ verdicts, ...anchor }: Entry): Anchor {
  return anchor;
}

/** The lines that a claim cites, where they are now, or as they read now if they have changed. */
function citedLines(reading: Reading, claim: Claim, entry: Entry | undefined, scope: readonly string[]) {
  const asWritten = (citation: Citation): Citation | undefined => {
    const [path = citation.path, rival] = filesCited(reading.catalog, scope, citation.path);
    if (rival) return undefined;
    const file = reading.catalog.file(path);
    const symbol =
      file && citation.first === citation.last ? reading.catalog.symbolAt(file, citation.first) : undefined;
    const around = symbol && linesShowing(symbol);
    const last = Math.min(citation.last, citation.first + MAX_CITED_LINES);
    return around && around.last >= citation.first && around.first <= last
      ? around
      : { path, first: citation.first, last };
  };
  // An earlier anchor holds, unless the file that the citation means is there and is a namesake of the anchor's.
  const isNamesake = ({ path }: Span, index: number) => {
    const meant = filesCited(reading.catalog, scope, claim.cited[index]?.path ?? "");
    return (
      meant.length > 1 ||
      (meant.length === 1 &&
        meant[0] !== path &&
        reading.catalog.file(path) &&
        posix.basename(path) === posix.basename(meant[0] ?? ""))
    );
  };
  const isAnchored =
    claim.cited.length > 0 && entry?.spans.length === claim.cited.length && !entry.spans.some(isNamesake);
  const spans = isAnchored ? entry.spans : undefined;
  const places =
    spans?.map((span) => locate(reading, span) ?? successorOf(reading, span)) ?? claim.cited.map(asWritten);
  const exhibits = places.map((place) => place && exhibitAt(reading, place));
  return {
    cited: exhibits.filter((exhibit) => exhibit !== undefined),
    absent: claim.cited[exhibits.indexOf(undefined)],
    isAnchored,
  };
}

/** The definition that changed lines were in, or else the same lines of the file. */
function successorOf({ catalog }: Reading, span: Span): Citation | undefined {
  const stayed = catalog.file(span.path);
  const [moved, rival] = filesDefining(catalog, span);
  const file = moved && !rival ? moved : stayed;
  const symbols = file ? catalog.symbolsIn(file) : [];
  const distance = ({ firstLine }: { firstLine: number }) => Math.abs(firstLine - span.first);
  const [symbol] = symbols
    .filter(({ qualifiedName }) => qualifiedName === span.symbol)
    .sort((a, b) => distance(a) - distance(b));
  if (symbol)
    return linesShowing(
      symbol,
      symbols.filter(({ parent }) => parent === symbol.id),
    );
  return stayed && span;
}

/** The lines that were found before, if they decided the claim and still stand. */
function linesKept(reading: Reading, { state }: Claim, entry: Entry | undefined): Exhibit[] | undefined {
  if (!entry || (state !== "supported" && state !== "contradicted")) return undefined;
  const exhibits = entry.spans.map((span) => locate(reading, span)).map((place) => place && exhibitAt(reading, place));
  return exhibits.every((exhibit) => exhibit !== undefined) ? exhibits : undefined;
}

/** The definitions that a claim names, then what a search for it finds. */
async function linesFound(reading: Reading, subject: Subject): Promise<Exhibit[]> {
  const { mentions } = mentionsOf(subject.text, true);
  const named = mentions.flatMap(({ text }) => {
    const meanings = symbolsMeant(reading.catalog, subject, text);
    return meanings.length <= 3 ? meanings.slice(0, 2).map((symbol) => linesShowing(symbol)) : [];
  });
  const places: Citation[] = [];
  for (const place of [
    ...named.slice(0, MAX_EXHIBITS - 2),
    ...(await searchFor(reading, subject.text, subject.scope)),
  ]) {
    if (places.length < MAX_EXHIBITS && !places.some((other) => overlap(other, place))) places.push(place);
  }
  return places.flatMap((place) => exhibitAt(reading, place) ?? []);
}
