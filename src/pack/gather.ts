import { LoregateError } from "../base/errors.ts";
import type { Reading } from "../graph/reading.ts";
import { type Choice, isChoice, resolveTarget } from "../graph/targets/resolve.ts";
import { moduleTree } from "../wiki/modules.ts";
import { explain } from "./explain.ts";
import { impact } from "./impact.ts";
import { moduleOverview, workspaceOverview } from "./overview.ts";
import type { Plan } from "./plan.ts";
import { task } from "./task/task.ts";

export const INTENTS = ["overview", "explain", "impact", "review", "task"] as const;
export type Intent = (typeof INTENTS)[number];

/** Undefined for any other text, which is itself a task. */
export function intentNamed(text: string): Intent | undefined {
  return INTENTS.find((intent) => intent === text.toLowerCase());
}

/** What a pack may hold, or the targets to choose from. The budget only says how far to look. */
export async function gather(
  reading: Reading,
  asked: string,
  target: string | undefined,
  maxTokens: number,
): Promise<Plan | Choice> {
  const intent = intentNamed(asked);
  if (!intent) return task(reading, asked, target?.trim(), maxTokens);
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
  if (intent === "task") return task(reading, target, undefined, maxTokens);

  // A page that matches no repository is a module too.
  const isModule = moduleTree(reading).ids.has(target.trim());
  const subject = isModule ? ({ kind: "module", id: target.trim() } as const) : resolveTarget(reading, target);
  if (isChoice(subject)) return subject;
  if (intent === "impact") return impact(reading, subject, maxTokens);
  return intent === "overview" && subject.kind === "module"
    ? moduleOverview(reading, subject.id)
    : explain(reading, subject, maxTokens);
}

function needsTarget(intent: Intent, what: string): LoregateError {
  return new LoregateError(
    "invalid_arguments",
    `The intent "${intent}" needs a target.`,
    `Give ${what} as \`target\`.`,
  );
}
