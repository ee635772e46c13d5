import { contentHash } from "../../base/hash.ts";
import { connectionOf } from "../../graph/connection.ts";
import type { Reading } from "../../graph/reading.ts";
import { ChatModel } from "../../models/chat/model.ts";
import { Ledger } from "../claims/ledger.ts";
import { readPage } from "../pages/read.ts";
import { eachPage, type Failure, type Run } from "../run.ts";
import { selectModules } from "../selection.ts";
import { WORKSPACE } from "../shelves/find.ts";
import { wordingFor } from "../wording.ts";
import {
  type Brief,
  briefFor,
  inputsOf,
  MAX_CITATIONS,
  MAX_CLAIMS,
  REPLY_TOKENS,
  replySchema,
  TOPICS,
  type Topic,
} from "./brief.ts";
import { partsOf } from "./material.ts";
import { type DraftClaim, saveClaims } from "./save.ts";
import { objectionTo, tidied } from "./vet.ts";

export interface WriteOptions {
  modules?: readonly string[];
  /** Also write the pages whose sources are unchanged. */
  force?: boolean;
  dryRun?: boolean;
}

export interface PageReport {
  module: string;
  /** "due" is for a dry run. "empty" means that no claim was left, so the old page stays. */
  outcome: "written" | "due" | "empty" | "current" | "edited";
  /** The size of the prompt. */
  tokens?: number;
  claims?: number;
  dropped?: { text: string; reason: string }[];
}

export interface WriteReport {
  writer: { provider: string; model: string; leaves_machine: boolean };
  pages: PageReport[];
  failures: Failure[];
}

const MAX_LEAD_CLAIMS = 3;

/** Writes the pages that are due, from the leaves up. Each is saved as it is finished, which is all that resuming needs. */
export async function writeWiki(
  run: Run,
  { modules = [], force = false, dryRun = false }: WriteOptions = {},
): Promise<WriteReport> {
  const model = new ChatModel(run.settings.writer, "writer");
  const writer = { provider: model.provider, model: model.name, leaves_machine: model.isRemote };
  const plan = await run.read((reading) =>
    selectModules(reading, modules).flatMap((module): PageReport[] => {
      const outcome = stateOf(reading, module, force);
      return outcome ? [{ module, outcome }] : [];
    }),
  );
  const pages = plan.filter(({ outcome }) => outcome !== "due");
  const due = plan.filter(({ outcome }) => outcome === "due").map(({ module }) => module);

  const failures = await eachPage(run, dryRun ? "measuring" : "writing", due, async (module) => {
    const room = await model.promptRoom(REPLY_TOKENS, { offline: dryRun });
    const job = await run.read((reading) => {
      if (stateOf(reading, module, force) !== "due") return undefined;
      const commit = reading.catalog.repoOf(module)?.head ?? "worktree";
      return {
        brief: briefFor(reading, module, room),
        making: { by: model.name, inputs: inputsOf(reading, module), commit },
      };
    });
    const ledger = dryRun ? Ledger.ifPresent(run.home) : Ledger.open(run.home);
    const attempt = attemptOf(model.name, job?.making.inputs ?? "");
    if (!job || job.brief.exhibits.length === 0 || (!force && ledger?.wasFruitless(module, attempt))) {
      return void pages.push({ module, outcome: "current" });
    }
    const { system, prompt, exhibits, tokens } = job.brief;
    if (dryRun) return void pages.push({ module, outcome: "due", tokens });

    const schema = replySchema(exhibits.length);
    const { value } = await model.ask({ system, prompt, schema, replyTokens: REPLY_TOKENS, signal: run.signal });
    const { claims, dropped } = await run.read((reading) => sift(reading, module, job.brief, value.claims, model.name));
    let outcome: "empty" | "written" | "edited" = "empty";
    if (claims.length === 0) ledger?.noteFruitless(module, attempt);
    else outcome = (await saveClaims(run, module, claims, job.making)) ? "written" : "edited";
    pages.push({ module, outcome, tokens, claims: claims.length, dropped });
  });
  return { writer, pages, failures };
}

/** Names one model's try at one state of a module. */
export function attemptOf(model: string, inputs: string): string {
  return contentHash(`${model} ${inputs}`);
}

/** Undefined for a page that has no code to be written from. */
function stateOf(reading: Reading, moduleId: string, force: boolean): "due" | "current" | "edited" | undefined {
  const hasCode =
    moduleId === WORKSPACE
      ? partsOf(reading, moduleId).length > 1
      : connectionOf(reading.catalog).get("SELECT 1 FROM modules WHERE id = ?", moduleId);
  const page = readPage(reading, moduleId);
  if (page?.author === "other") return "edited";
  if (!hasCode) return undefined;
  const isCurrent =
    page?.inputs === inputsOf(reading, moduleId) && !page.claimsIn().some(({ state }) => state === "lapsed");
  return isCurrent && !force ? "current" : "due";
}

function sift(
  reading: Reading,
  moduleId: string,
  { exhibits }: Brief,
  offered: { topic: Topic; spans: number[]; text: string }[],
  writer: string,
) {
  const words = wordingFor(reading.settings.wiki.language);
  const claims: DraftClaim[] = [];
  const dropped: { text: string; reason: string }[] = [];
  const seen = new Set<string>();
  const inOrder = offered.slice(0, MAX_CLAIMS * 2).sort((a, b) => TOPICS.indexOf(a.topic) - TOPICS.indexOf(b.topic));
  for (const { topic, spans, text: written } of inOrder) {
    const text = tidied(written);
    if (seen.has(text.toLowerCase())) continue;
    const cited = [...new Set(spans)].flatMap((number) => exhibits[number - 1] ?? []).slice(0, MAX_CITATIONS + 1);
    const reason = objectionTo(reading, moduleId, text, cited);
    seen.add(text.toLowerCase());
    if (reason) dropped.push({ text, reason });
    else {
      const purposeSection = claims.length < MAX_LEAD_CLAIMS ? "" : words.how_it_works;
      const section = topic === "purpose" ? purposeSection : words[topic];
      claims.push({ text, section, spans: cited.map(({ span }) => span), writer });
    }
  }
  return { claims, dropped };
}
