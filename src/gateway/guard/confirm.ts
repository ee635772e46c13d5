import { LoregateError } from "../../base/errors.ts";
import type { Operation } from "../../idl/operation.ts";
import { withoutResumption } from "../upstreams/client-side.ts";
import { argumentsOnRecord } from "./audit.ts";
import type { Call, Handler, Middleware } from "./call.ts";
import type { Confirmations } from "./confirmations.ts";
import { maskersFor } from "./masking/maskers.ts";
import { confirmRule } from "./policy.ts";
import { Refusal } from "./refusal.ts";

/** The requests beside tool calls that give what a server holds. A client asks for lists unbidden, so those never wait. */
const GIVE_CONTENT = ["resources/read", "prompts/get"];

/** The server's own mark for "always ask the user". */
export function asksForUser({ _meta }: Pick<Operation, "_meta">): boolean {
  return _meta?.["anthropic/requiresUserInteraction"] === true;
}

export const confirm =
  (confirmations: Confirmations): Middleware =>
  (next) =>
  (call) => {
    const { settings, server, tool, method } = call;
    const waits =
      ((!method || GIVE_CONTENT.includes(method)) && confirmRule(settings.policy, server.name, tool)) ||
      (!call.clientSeesTool && asksForUser(tool.definition()));
    return waits ? onceConfirmed(confirmations, call, next) : next(call);
  };

async function onceConfirmed(confirmations: Confirmations, call: Call, next: Handler) {
  const { audit: masker } = await maskersFor(call.settings.policy, call.server.name);
  const standing = confirmations.claim(call, argumentsOnRecord(masker, call.arguments));
  // A call that was made anew for each of its questions would need a confirmation for each.
  if (standing.is === "confirmed") return next({ ...call, client: call.client && withoutResumption(call.client) });
  const name = `${call.server.name}/${call.tool.name}`;
  if (standing.is === "denied") {
    const hint = "Do not repeat it unless the user asks you to. It would then wait for a person again.";
    throw new LoregateError("call_denied", `${standing.by} denied this call of ${name}. Nothing was sent.`, hint);
  }
  const { id } = standing;
  throw new Refusal(
    "confirmation_required",
    `A person has to confirm this call of ${name}. Nothing was sent.`,
    `Ask the user to confirm it in the web app, or to run loregate registry confirm ${id} themselves. Then repeat the call with the same arguments.`,
    { id },
  );
}
