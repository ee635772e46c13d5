import type * as z from "zod";
import type { Caller } from "../../base/caller.ts";
import { LoregateError } from "../../base/errors.ts";
import { readJson } from "../http/body.ts";
import type { RequestContext, Services } from "../http/context.ts";

/** `what` is the refused action, and `who` those who may take it. */
export function refusal(caller: Caller, what: string, who: string): LoregateError {
  if (caller.id !== "anonymous")
    return new LoregateError("forbidden", `${caller.id} may not ${what}.`, `It needs ${who}.`);
  const hint = "Open the link that `loregate serve` printed, or sign in with a token.";
  return new LoregateError("forbidden", `Sign in to ${what}.`, hint);
}

export function parsed<Shape extends z.ZodType>(shape: Shape, value: unknown): z.infer<Shape> {
  const result = shape.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) => `${path.join(".") || "the request"}: ${message}`);
  throw new LoregateError("invalid_arguments", `${faults.join("; ")}.`, "Correct that and send it again.");
}

export async function bodyOf<Shape extends z.ZodType>(c: RequestContext, { settings }: Services, shape: Shape) {
  return parsed(shape, await readJson(c, settings.current.limits));
}
