import type { Choice } from "../graph/targets/resolve.ts";
import type { Draft } from "./draft.ts";

/** The otherwise empty answer to a target with several meanings, or none. */
export function choiceDraft({ kind, targets }: Choice, emptyAnswer: Record<string, unknown>): Draft {
  return { fields: { ...emptyAnswer, [kind]: [] }, parts: targets.map((value) => ({ list: kind, value })) };
}
