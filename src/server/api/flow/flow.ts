import type { FlowView } from "../../../api/system.ts";
import { LoregateError } from "../../../base/errors.ts";
import { Caveats } from "../../../graph/caveats.ts";
import type { Reading } from "../../../graph/reading.ts";
import { isChoice, resolveTarget } from "../../../graph/targets/resolve.ts";
import { subjectOf } from "../names.ts";
import { flowAsked } from "./question.ts";
import { flowFrom } from "./traced.ts";

const NOTHING = { parties: [], hops: [], before: [], onward: [], beside: [], candidates: [] };
const MAX_TYPED_CHARS = 600;
const SEVERAL_WORDS = /[\s\p{Script=Han}\p{Script=Hiragana}]/u;
/** `shop#GET /pets` and `GET /pets` are no questions, whether or not they are still there. */
const TARGET = /^\S*#|^\w+ +\/\S*$/;

/** `typed` is a route, a screen's file or component, a function, a topic, or else a question. `repo` says where to look. */
export async function flowView(reading: Reading, typed: string, repo?: string): Promise<FlowView> {
  const title = typed.trim();
  if (title.length > MAX_TYPED_CHARS) {
    const hint = "Ask about one action, in a sentence.";
    throw new LoregateError("invalid_arguments", `A question has at most ${MAX_TYPED_CHARS} characters.`, hint);
  }
  const quiet = { ...reading, caveats: new Caveats() };
  const target = repo && !isChoice(resolveTarget(quiet, `${repo}#${title}`)) ? `${repo}#${title}` : title;
  const found = resolveTarget(quiet, target);
  const withNotes = (flow: Partial<FlowView>) => ({
    ...NOTHING,
    title,
    kind: "question",
    ...flow,
    notes: [...reading.caveats.notes],
  });
  if (found.kind === "candidates") return withNotes({ candidates: found.targets });
  const isQuestion = found.kind === "suggestions" && SEVERAL_WORDS.test(title) && !TARGET.test(title);
  return withNotes(
    await (isQuestion
      ? flowAsked(reading, title, repo ? subjectOf(reading, repo) : undefined)
      : flowFrom(reading, subjectOf(reading, target))),
  );
}
