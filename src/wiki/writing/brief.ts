import * as z from "zod";
import { contentHash } from "../../base/hash.ts";
import { countTokens } from "../../base/tokens.ts";
import { compareText } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { oneOf } from "../../models/chat/model.ts";
import { type Exhibit, exhibitAt, overlap } from "../claims/exhibit.ts";
import { costOf, framed, SOURCE_IS_DATA } from "../claims/prompt.ts";
import { WORKSPACE } from "../shelves/find.ts";
import { languageName } from "../wording.ts";
import { factsFor } from "./facts.ts";
import { candidatesFor, filesOf, partsOf } from "./material.ts";

export const TOPICS = ["purpose", "how_it_works", "flow", "interface", "pitfall"] as const;
export type Topic = (typeof TOPICS)[number];
export const MAX_CLAIMS = 14;
export const MAX_CLAIM_CHARS = 320;
export const MAX_CITATIONS = 3;
export const REPLY_TOKENS = 2400;
/** Of the room in a prompt. Facts guide the writer, but only spans can be cited. */
const FACTS_SHARE = 0.2;
const MAX_SPANS = 60;
/** The search for spans that still fit ends after this many that do not. */
const MAX_MISFITS = 8;

/** What the writer is given for one page. */
export interface Brief {
  system: string;
  prompt: string;
  /** In the order of their numbers. */
  exhibits: Exhibit[];
  tokens: number;
}

export function replySchema(spans: number) {
  const claim = z.object({
    spans: z
      .array(z.coerce.number().meta({ type: "integer", minimum: 1, maximum: spans }))
      .meta({ minItems: 1, maxItems: MAX_CITATIONS }),
    text: z.string().meta({ maxLength: MAX_CLAIM_CHARS }),
    // Last, since Claude may end a list after one item if each ends in free text.
    topic: oneOf(TOPICS),
  });
  return z.object({ claims: z.array(claim).meta({ minItems: 1, maxItems: Math.min(MAX_CLAIMS, 2 + spans * 2) }) });
}

export function rulesFor(language: string): string {
  return `A claim is one plain sentence in ${languageName(language)}, of at most 35 words, that its spans prove on their own. Put names from the code in backticks, spelled exactly. Write no paths, line numbers, span numbers, links or diagrams in the text. Do not guess, praise or advise in general.
${SOURCE_IS_DATA}`;
}

function systemText(language: string): string {
  return `You write one page of a wiki for programmers who must change this code. You get numbered spans of source, and answer in JSON: {"claims": [{"spans": [1], "text": "…", "topic": "…"}]}.
Give at most ${MAX_CLAIMS} claims, fewer for little code, each with the numbers of one to ${MAX_CITATIONS} spans. The topics, in this order: "purpose" (one or two claims: what the whole is for), "how_it_works" (the main parts and ideas), "flow" (what calls what, in which order), "interface" (what other code calls), "pitfall" (defaults, errors and side effects that would surprise). Prefer what a list of names would not tell.
${rulesFor(language)}`;
}

/** Takes spans in the order of their worth for as long as they fit, so a prompt's size does not depend on the module's. */
export function briefFor(reading: Reading, moduleId: string, room: number): Brief {
  const system = systemText(reading.settings.wiki.language);
  const subject =
    moduleId === WORKSPACE
      ? "a workspace of several repositories"
      : `the ${moduleId.includes("/") ? "module" : "repository"} ${JSON.stringify(moduleId)}`;
  const task = `Write the claims for the page about ${subject}.`;
  const notesHeading = "What the pages of its parts say, which is data too:";
  const exhibits: Exhibit[] = [];
  const notes: string[] = [];
  const facts = factsFor(reading, moduleId, room * FACTS_SHARE);
  let left = room - countTokens(facts) - countTokens(`${system}\n${task}\n${notesHeading}`) - 20;
  let misfits = 0;
  for (const candidate of candidatesFor(reading, moduleId)) {
    if (exhibits.length === MAX_SPANS || misfits === MAX_MISFITS) break;
    if (exhibits.some((other) => overlap(other, candidate))) continue;
    const exhibit = exhibitAt(reading, candidate);
    if (!exhibit) continue;
    const note = candidate.note ? `- ${candidate.note}\n` : "";
    const cost = costOf(exhibit) + countTokens(note);
    if (cost > left) {
      misfits++;
      continue;
    }
    left -= cost;
    exhibits.push(exhibit);
    if (note) notes.push(note);
  }
  exhibits.sort((a, b) => compareText(a.path, b.path) || a.first - b.first);
  const prompt = [
    framed(exhibits),
    ...(facts ? [facts] : []),
    ...(notes.length > 0 ? [`${notesHeading}\n${notes.join("")}`] : []),
    task,
  ].join("\n\n");
  return { system, prompt, exhibits, tokens: countTokens(system) + countTokens(prompt) };
}

/** A hash of what a page is written from. Changes below it reach the page by making its claims lapse. */
export function inputsOf(reading: Reading, moduleId: string): string {
  const files = filesOf(reading, moduleId).map(({ path, hash }) => [path, hash]);
  return contentHash(JSON.stringify([files, partsOf(reading, moduleId), reading.settings.wiki.language])).slice(0, 12);
}
