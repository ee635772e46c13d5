import type { Reading } from "../graph/reading.ts";
import type { Choice } from "../graph/targets/resolve.ts";
import { unknownTarget } from "../search/mentions/unknown.ts";
import type { Draft } from "./draft.ts";
import type { Narrowing } from "./narrowing.ts";
import { quoteParts } from "./quotes.ts";

/** The otherwise empty answer to a target with several meanings, or none. */
export function choiceDraft({ kind, targets }: Choice, emptyAnswer: Record<string, unknown>): Draft {
  return { fields: { ...emptyAnswer, [kind]: [] }, parts: targets.map((value) => ({ list: kind, value })) };
}

/** The same, but a name with no meaning gets the lines that spell it. */
export function unknownDraft(
  reading: Reading,
  target: string,
  found: Choice,
  narrowing: Narrowing,
  emptyAnswer: Draft["fields"],
): Draft {
  const { mentions, choice } = unknownTarget(reading, target, found, { scope: narrowing.scope });
  const parts = [...narrowing.mentionParts(mentions), ...quoteParts(reading, mentions)];
  const rest =
    mentions.length > 0 && choice.targets.length === 0
      ? { fields: emptyAnswer, parts: [] }
      : choiceDraft(choice, emptyAnswer);
  return { fields: { ...rest.fields, left_out: narrowing.leftOut }, parts: [...rest.parts, ...parts] };
}
