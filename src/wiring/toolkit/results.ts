// Says what a library's call gives, where its arguments or a convention settle that.
import { type ExpressionId, Op } from "../../languages/code.ts";
import type { Values } from "../../languages/linking/model.ts";
import { NOTHING, outside } from "../../languages/linking/values.ts";
import type { Builder } from "../../languages/reading/builder.ts";
import type { Library } from "../../languages/traits.ts";
import type { DraftCall } from "./drafts.ts";

/** A unit that uses `giving` has this in its library. */
export const GIVING: Library = { Giving: { call: "(1) 0" } };

/** A method of a library that gives `result`, and passes `passed` to a callback. It is no rival to the project's own. */
export function giving(result: Values, passed = NOTHING): Values {
  const receiver = { kind: "outside" as const, name: "Giving", isValue: true, args: [result, passed] };
  return outside("Giving.call", { receiver, vague: true });
}

/** Whatever is made from these calls is made from `resultOf` instead. The calls themselves stay. */
export function retype(builder: Builder, calls: DraftCall[], resultOf: (call: DraftCall) => ExpressionId): void {
  const moved = new Map<ExpressionId, ExpressionId>();
  for (const call of calls) {
    const result = resultOf(call);
    if (!result) continue;
    moved.set(call.id, builder.add(builder.at(call.id)));
    builder.expressions[call.id] = [Op.union, result];
  }
  const { uses } = builder;
  for (let at = 1; moved.size > 0 && at < uses.length; at += 4) {
    const id = uses[at] as ExpressionId;
    uses[at] = moved.get(id) ?? id;
  }
}
