import type { Operation } from "../../idl/operation.ts";
import type { Middleware } from "./call.ts";
import type { Confirmations } from "./confirmations.ts";
import { confirmRule } from "./policy.ts";
import { Refusal } from "./refusal.ts";

/** The server's own mark for "always ask the user". */
export function asksForUser({ _meta }: Pick<Operation, "_meta">): boolean {
  return _meta?.["anthropic/requiresUserInteraction"] === true;
}

export const confirm =
  (confirmations: Confirmations): Middleware =>
  (next) =>
  (call) => {
    const { settings, server, tool } = call;
    const waits =
      (!call.method && confirmRule(settings.policy, server.name, tool)) ||
      (!call.clientSeesTool && asksForUser(tool.definition()));
    const id = waits ? confirmations.claim(call) : undefined;
    if (id === undefined) return next(call);
    throw new Refusal(
      "confirmation_required",
      `A person has to confirm this call of ${server.name}/${tool.name}. Nothing was sent.`,
      `Ask the user to confirm it in the web app, or to run loregate registry confirm ${id} themselves. Then repeat the call with the same arguments.`,
      { id },
    );
  };
