import type { ClaimView, Doc, ModuleCard, Overview, PageView, TreeNode } from "../../api/knowledge.ts";
import { LoregateError } from "../../base/errors.ts";
import type { Reading } from "../../graph/reading.ts";
import { withoutCitations } from "../../wiki/claims/parse.ts";
import type { Claim } from "../../wiki/claims/standing.ts";
import { decisionsFor } from "../../wiki/decisions/find.ts";
import { resolveModule } from "../../wiki/module-target.ts";
import { childrenOf, codeOf, listModules, moduleTree } from "../../wiki/modules.ts";
import { noteAge } from "../../wiki/pages/age.ts";
import { type Page, readPage, readPageFile } from "../../wiki/pages/read.ts";
import { withNotes } from "../../wiki/pages/with-notes.ts";
import { totalsOf } from "../../wiki/rows.ts";
import { WORKSPACE } from "../../wiki/shelves/find.ts";
import { wordingFor } from "../../wiki/wording.ts";
import { decisionRow } from "./decisions.ts";
import { documentOf, MARK_CHARACTERS, markFor } from "./document.ts";
import { linkFinder } from "./links.ts";

const LANGUAGES_SHOWN = 3;
const KEY_CHARS = 8;

export function treeOf(reading: Reading, parent?: string): TreeNode[] {
  return childrenOf(reading, parent).map((id) => ({ id, children: treeOf(reading, id) }));
}

export async function overviewOf(reading: Reading): Promise<Overview> {
  const { catalog } = reading;
  const ids = [...moduleTree(reading).ids];
  const manifests = new Set(catalog.manifests().map(({ id }) => id));
  const modules = listModules(reading).map(
    ({ moduleId, summary, files, dependsOn }): ModuleCard => ({
      id: moduleId,
      summary,
      files,
      dependsOn,
      modules: ids.filter((id) => id.startsWith(`${moduleId}/`)).length,
      languages: totalsOf(
        catalog
          .filesUnder(moduleId)
          .flatMap(({ id, language, role, lines }) =>
            language && role === "own" && !manifests.has(id) ? [[language, lines] as const] : [],
          ),
      )
        .slice(0, LANGUAGES_SHOWN)
        .map(([language]) => language),
    }),
  );
  const page = readPage(reading, WORKSPACE);
  return { modules, page: page?.lines.length ? await pageView(reading, page) : undefined };
}

/** `id` is a module, or the path of another file in a wiki. */
export async function pageNamed(reading: Reading, id: string): Promise<PageView> {
  const file = reading.catalog.file(id);
  const target = resolveModule(reading, id);
  const page =
    file?.source === "wiki" ? readPageFile(reading, file) : "moduleId" in target && readPage(reading, target.moduleId);
  if (page) return pageView(reading, page);
  const offers = Object.values(target)
    .flat()
    .filter((offer) => offer !== id);
  const hint = offers.length > 0 ? `Did you mean ${offers.slice(0, 3).join(" or ")}?` : "Choose a module in the tree.";
  throw new LoregateError("not_found", `The wiki has no page for ${id}.`, hint);
}

export async function pageView(reading: Reading, page: Page): Promise<PageView> {
  const { moduleId, author, writer, commit } = page;
  const claims = page.claimsIn();
  const code = codeOf(reading.catalog, moduleId, page.sources);
  await noteAge(reading, page);
  if (page.problem) reading.caveats.note(`The front matter was not read: ${page.problem}.`);
  const doc = documentOf(
    markedText(withNotes(reading, page), claims),
    linkFinder(reading, page.path, code[0] ?? moduleId, { author, claims }),
  );
  const decisions = decisionsFor(reading, { paths: [moduleId, ...code] }).map(decisionRow);
  return {
    id: moduleId,
    doc:
      author === "other" || decisions.length === 0
        ? doc
        : withoutSection(doc, wordingFor(reading.settings.wiki.language).decisions),
    author,
    writer,
    commit,
    code: code[0],
    claims: claims.map(claimView),
    decisions,
    notes: [...reading.caveats.notes],
  };
}

/** A generated page's list of decisions gives way to the fuller one under the page. */
function withoutSection(doc: Doc, title: string): Doc {
  const heading = doc.headings.findLast(({ text }) => text === title);
  const start = doc.nodes.findIndex((node) => typeof node === "object" && "id" in node && node.id === heading?.id);
  if (!heading || start < 0) return doc;
  return { ...doc, nodes: doc.nodes.toSpliced(start, 2), headings: doc.headings.filter((other) => other !== heading) };
}

function claimView({ key, text, state, tier, reason, citations, verdicts }: Claim): ClaimView {
  return {
    key: key.slice(0, KEY_CHARS),
    text,
    state,
    tier,
    reason,
    citations,
    verdicts: verdicts.map(({ spans: _, ...verdict }) => verdict),
  };
}

/** The page's Markdown with a mark after each claim. The mark stands in for the claim's citations. */
function markedText(page: Page, claims: readonly Claim[]): string {
  const endingOn = new Map<number, [Claim, number][]>();
  for (const [index, claim] of claims.entries()) {
    endingOn.set(claim.lastLine, [...(endingOn.get(claim.lastLine) ?? []), [claim, index]]);
  }
  return page.lines
    .map(({ written, number }) => {
      const line = written.replace(MARK_CHARACTERS, "").replace(/^\s*<!--.*-->\s*$/, "");
      const ending = endingOn.get(number);
      return ending ? withMarks(line, ending) : line;
    })
    .join("\n");
}

function withMarks(line: string, claims: readonly [Claim, number][]): string {
  const isCited = claims.at(-1)?.[0].citations.length;
  let rest = isCited ? `${/^\s*/.exec(line)?.[0]}${withoutCitations(line)}` : line;
  let done = "";
  for (const [{ text }, index] of claims) {
    const end = endOfClaim(rest, text);
    done += rest.slice(0, end) + markFor(index);
    rest = rest.slice(end);
  }
  return done + rest;
}

/** A claim may have begun on an earlier line, so this looks for the longest end of it that the line holds. */
function endOfClaim(line: string, claim: string): number {
  const isRow = line.trimStart().startsWith("|");
  for (let length = isRow ? 0 : Math.min(claim.length, 200); length > 0; length--) {
    const found = line.indexOf(claim.slice(-length));
    if (found >= 0) return found + length;
  }
  return line.trimEnd().replace(/\|$/, "").trimEnd().length;
}
