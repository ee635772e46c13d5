import { placeOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { ChatModel, isUnavailable } from "../../models/chat/model.ts";
import { tally } from "../claim-counts.ts";
import { Ledger } from "../claims/ledger.ts";
import type { Claim } from "../claims/standing.ts";
import { codeOf } from "../modules.ts";
import { standingOf as standingOfNote } from "../notes/notes.ts";
import { type Page, readPage } from "../pages/read.ts";
import { eachPage, failureOf, type Run } from "../run.ts";
import { selectModules } from "../selection.ts";
import { WORKSPACE } from "../shelves/find.ts";
import { saveClaims } from "../writing/save.ts";
import { attemptOf } from "../writing/write.ts";
import { type Case, casesOf } from "./cases.ts";
import { caseOfNote, notesIn, problemsOfNote } from "./notes.ts";
import { Panel } from "./panel.ts";
import type { Problem, VerifyReport } from "./report.ts";
import { rewritten } from "./rewrite.ts";

/** Checks every claim of the pages that hold prose, has the verifiers judge them, and corrects generated pages. */
export async function verifyWiki(run: Run, modules: readonly string[] = []): Promise<VerifyReport> {
  const verification = new Verification(run);
  const { panel, corrections, missed } = verification;
  const pages = await run.read((reading) => prosePages(reading, modules));
  const ids = pages.checkable.map(({ moduleId }) => moduleId);
  const failures = await eachPage(run, "verifying", ids, (id) => verification.verify(id));
  const noted = await run.read((reading) =>
    notesIn(reading, selectModules(reading, modules)).map((note) => caseOfNote(reading, note)),
  );
  if (noted.length > 0)
    failures.push(...(await eachPage(run, "verifying notes", ["notes"], (id) => verification.judgeAll(id, noted))));
  for (const [error, pages] of missed) failures.push(failureOf([...pages], error));
  const standing = await run.read((reading) =>
    standingOf(reading, modules, prosePages(reading, modules).checkable, (page) => page.claimsIn()),
  );
  return { ...standing, corrections, verdicts: panel.calls, notes: [...pages.notes, ...panel.notes], failures };
}

/** The mechanical check and the search for lapsed claims alone. It calls no model and stores nothing. */
export async function checkWiki(reading: Reading, modules: readonly string[] = []): Promise<VerifyReport> {
  const { checkable: pages, notes } = prosePages(reading, modules);
  const checked = new Map<Page, Claim[]>();
  for (const page of pages) {
    const cases = await casesOf(reading, page, { findsLines: false });
    const claims = page.claimsIn().map((claim, index): Claim => {
      const reason = cases[index]?.anchor.problem;
      if (reason) return { ...claim, state: "failed", tier: "none", reason };
      return claim.state === "failed" ? { ...claim, state: "unchecked" } : claim;
    });
    checked.set(page, claims);
  }
  return {
    ...standingOf(reading, modules, pages, (page) => checked.get(page) ?? []),
    corrections: [],
    verdicts: 0,
    notes,
    failures: [],
  };
}

function prosePages(reading: Reading, modules: readonly string[]): { checkable: Page[]; notes: string[] } {
  const pages = selectModules(reading, modules)
    .flatMap((id) => readPage(reading, id) ?? [])
    .filter((page) => page.claimsIn().length > 0);
  const foreign = new Set(pages.filter((page) => isAboutUnindexedCode(reading, page)));
  const notes = [...foreign].map(
    ({ moduleId, sources }) =>
      `The page of ${moduleId} was not checked, since ${sources.join(", ") || "its code"} is not indexed. Add its repository with \`loregate index PATH\`, or correct its \`source\`.`,
  );
  const unread = pages.flatMap(({ path, problem }) =>
    problem ? `The front matter of ${path} was not read: ${problem}.` : [],
  );
  return {
    checkable: pages.filter((page) => !foreign.has(page)),
    notes: [...reading.caveats.notes, ...unread, ...notes],
  };
}

/** There, a name that the graph lacks proves nothing. Code that has left an indexed repository is another matter. */
function isAboutUnindexedCode({ catalog, home }: Reading, { moduleId, sources }: Page): boolean {
  if (catalog.repos.length === 0) return true;
  if (sources.length === 0 || moduleId === WORKSPACE) return false;
  if ([moduleId, ...sources].some((name) => catalog.repoOf(name))) return false;
  const entries = Ledger.ifPresent(home)?.entries(moduleId).values() ?? [];
  const hadLines = [...entries].some(({ spans }) => spans.some(({ path }) => catalog.repoOf(path)));
  return !hadLines && codeOf(catalog, moduleId, sources).length === 0;
}

function standingOf(
  reading: Reading,
  modules: readonly string[],
  pages: readonly Page[],
  claimsOf: (page: Page) => Claim[],
) {
  const problems = pages.flatMap((page) =>
    claimsOf(page).flatMap(({ state, text, reason, firstLine, citations }): Problem[] => {
      if (state !== "lapsed" && state !== "failed" && state !== "contradicted") return [];
      const lines = citations.map(({ path, first, last }) => placeOf(path, first, last));
      return [{ module: page.moduleId, at: placeOf(page.path, firstLine), state, text, reason, lines }];
    }),
  );
  const claims = tally(pages.flatMap(claimsOf)).tiers;
  const notes = notesIn(reading, selectModules(reading, modules));
  for (const note of notes) {
    claims[standingOfNote(reading, note).tier]++;
    problems.push(...problemsOfNote(reading, note));
  }
  return { pages: pages.length, noted: notes.length, claims, problems };
}

class Verification {
  readonly panel: Panel;
  readonly corrections: VerifyReport["corrections"] = [];
  /** For each model that cannot be reached, its error and the pages that needed it. */
  readonly missed = new Map<unknown, Set<string>>();
  readonly #writer: ChatModel;
  #writerError: unknown;

  constructor(private readonly run: Run) {
    this.panel = new Panel(run);
    this.#writer = new ChatModel(run.settings.writer, "writer");
  }

  async verify(moduleId: string): Promise<void> {
    const ledger = Ledger.open(this.run.home);
    const { page, cases } = await this.run.read(async (reading) => {
      const found = readPage(reading, moduleId);
      return { page: found, cases: found ? await casesOf(reading, found) : [] };
    });
    ledger.anchor(
      moduleId,
      cases.map(({ anchor }) => anchor),
    );
    const isJudged = await this.#judge(moduleId, cases);
    if (page?.author !== "model") return;

    const kept: Case[] = [];
    const corrections: VerifyReport["corrections"] = [];
    for (const item of cases) {
      // A doubt is not acted on while a stronger verifier has yet to see it.
      const reason = isJudged || item.anchor.problem ? this.#objectionTo(item) : undefined;
      const outcome = reason === undefined ? item : await this.#corrected(moduleId, item, reason);
      if (outcome) kept.push(outcome);
      if (reason !== undefined && outcome !== item)
        corrections.push({ module: moduleId, text: item.text, reason, replacement: outcome?.text });
    }
    if (corrections.length === 0 && !cases.some(({ anchor }, index) => hasMoved(anchor.spans, page.claimsIn()[index])))
      return;
    if (kept.length === 0) ledger.noteFruitless(moduleId, attemptOf(page.writer ?? "", page.inputs ?? ""));
    const claims = kept.map(({ text, section, anchor: { key, subject, ...anchor } }) => ({ ...anchor, text, section }));
    if (await saveClaims(this.run, moduleId, claims)) this.corrections.push(...corrections);
  }

  /** For claims that are on no page, and so are never corrected. */
  async judgeAll(name: string, cases: readonly Case[]): Promise<void> {
    await this.#judge(name, cases);
  }

  #objectionTo(item: Case): string | undefined {
    if (item.isOrphan) return undefined;
    const verdict = this.panel.verdictOn(item);
    return item.anchor.problem ?? (verdict?.finding === "contradicted" ? verdict.reason : undefined);
  }

  /** The claim's replacement, nothing if it is to go, or the claim itself while the writer cannot be reached. */
  async #corrected(moduleId: string, item: Case, reason: string): Promise<Case | undefined> {
    if (item.anchor.isRewrite || item.exhibits.length === 0) return undefined;
    try {
      if (this.#writerError) throw this.#writerError;
      const second = await rewritten(this.run, this.#writer, moduleId, item, reason);
      if (second) await this.#judge(moduleId, [second]);
      return second && this.#objectionTo(second) === undefined ? second : undefined;
    } catch (error) {
      if (!isUnavailable(error)) throw error;
      this.#writerError = error;
      this.#miss(error, moduleId);
      return item;
    }
  }

  async #judge(moduleId: string, cases: readonly Case[]): Promise<boolean> {
    const missed = await this.panel.judge(cases);
    for (const verifier of missed) this.#miss(this.panel.absent.get(verifier), moduleId);
    return missed.length === 0;
  }

  #miss(error: unknown, moduleId: string): void {
    this.missed.set(error, (this.missed.get(error) ?? new Set()).add(moduleId));
  }
}

function hasMoved(spans: Claim["cited"], claim: Claim | undefined): boolean {
  const places = (citations: Claim["cited"] = []) =>
    citations.map(({ path, first, last }) => placeOf(path, first, last)).join();
  return places(spans) !== places(claim?.cited);
}
