import { LoregateError } from "../base/errors.ts";
import { Caveats } from "../graph/caveats.ts";
import type { Reading } from "../graph/reading.ts";
import { type Choice, isChoice, resolveTarget, type Subject } from "../graph/targets/resolve.ts";
import { moduleTree } from "../wiki/modules.ts";
import { explain, spelt } from "./explain.ts";
import { impact } from "./impact.ts";
import { moduleOverview, workspaceOverview } from "./overview.ts";
import type { Plan } from "./plan.ts";
import { answer } from "./question/question.ts";
import { task } from "./task/task.ts";

const MAX_QUESTION_CHARS = 600;
const MAX_QUESTION_LINES = 2;

const INTENTS = ["overview", "explain", "impact", "review", "task"] as const;
export type Intent = (typeof INTENTS)[number];

/** Undefined for any other text, which is itself a question or a task. */
export function intentNamed(text: string): Intent | undefined {
  return INTENTS.find((intent) => intent === text.toLowerCase());
}

/** What a pack may hold, or the targets to choose from. The budget only says how far to look. */
export async function gather(
  reading: Reading,
  asked: string,
  target: string | undefined,
  maxTokens: number,
  terms: readonly string[] = [],
): Promise<Plan | Choice> {
  const intent = intentNamed(asked);
  if (!intent) {
    const subject = target === undefined ? undefined : subjectOf(reading, target.trim());
    const text = target === undefined || subject ? asked : `${asked}\n${target}`;
    return (isReport(text) ? task : answer)(reading, { text, terms, subject }, maxTokens);
  }
  if (intent === "review") {
    const { repos } = reading.catalog;
    const diff = target ?? reading.project ?? (repos.length === 1 ? repos[0]?.name : undefined);
    if (diff === undefined) throw needsTarget(intent, "<repository>, <repository>@<git range> or a unified diff");
    return (await import("./review.ts")).review(reading, diff, maxTokens);
  }
  if (target === undefined) {
    if (intent === "overview") return workspaceOverview(reading);
    throw needsTarget(intent, intent === "task" ? "the text of the bug report or request" : "a symbol, file or module");
  }
  if (intent === "task") return task(reading, { text: target, terms }, maxTokens);

  // A page that matches no repository is a module too.
  const isModule = moduleTree(reading).ids.has(target.trim());
  const subject = isModule ? ({ kind: "module", id: target.trim() } as const) : resolveTarget(reading, target);
  if (isChoice(subject)) return spelt(reading, target, subject);
  if (intent === "impact") return impact(reading, subject, maxTokens);
  return intent === "overview" && subject.kind === "module"
    ? moduleOverview(reading, subject.id)
    : explain(reading, subject, maxTokens);
}

/** A target that names nothing is simply more text, so its notes are dropped. */
function subjectOf(reading: Reading, target: string): Subject | undefined {
  if (isReport(target)) return undefined;
  const subject = resolveTarget({ ...reading, caveats: new Caveats() }, target);
  return isChoice(subject) ? undefined : subject;
}

/** A pasted report has stack traces, paths and messages to follow, which a question has not. */
function isReport(text: string): boolean {
  return text.length > MAX_QUESTION_CHARS || text.trim().split("\n").length > MAX_QUESTION_LINES;
}

function needsTarget(intent: Intent, what: string): LoregateError {
  return new LoregateError(
    "invalid_arguments",
    `The intent "${intent}" needs a target.`,
    `Give ${what} as \`target\`.`,
  );
}
