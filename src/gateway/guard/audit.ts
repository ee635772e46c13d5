import { asLoregateError, LoregateError, messageOf } from "../../base/errors.ts";
import { type JsonObject, parseJson } from "../../base/json.ts";
import { observeCall } from "../../base/telemetry/calls.ts";
import { logRefusal } from "../../base/telemetry/refusals.ts";
import type { AuditLog } from "./audit-log.ts";
import type { Call, CallRequest, GuardContext, Middleware } from "./call.ts";
import { Masker } from "./masking/masker.ts";
import { maskersFor } from "./masking/maskers.ts";
import type { CallMetrics } from "./metrics.ts";

const LONGEST_TEXT = 2000;
const LONGEST_ARGUMENTS = 16_000;

/** The outermost step, so that it sees refusals too. A call is on record before its caller has the answer. */
export function audit<Result extends object>(
  context: GuardContext,
  log: AuditLog,
  metrics: CallMetrics,
  next: (request: CallRequest, recordStart: Call["recordStart"]) => Promise<Result>,
): (request: CallRequest) => Promise<Result> {
  return async (request) => {
    const time = Date.now();
    const startedAt = performance.now();
    const { serverName: server, toolName: tool } = request;
    // The masking step reports a broken pattern. The refusal still has to go on record.
    const { audit: masker } = await maskersFor(context.settings().policy, server).catch(() => ({
      audit: new Masker(),
    }));
    let args: string | undefined;
    let id: number | undefined;
    const record = async (outcome: string, ms: number) => {
      args ??= argumentsOnRecord(masker, request.arguments);
      id = await log.save({
        id,
        time,
        kind: "call",
        caller: request.caller.id,
        server,
        tool,
        arguments: args,
        outcome,
        ms,
      });
    };
    const caller = request.caller.id;
    const observation = observeCall(request.trace);
    let outcome = "internal";
    try {
      const result = await next(observation ? { ...request, trace: observation.trace } : request, () =>
        record("unfinished", 0),
      );
      outcome = "isError" in result && result.isError ? "tool_error" : "ok";
      return result;
    } catch (error) {
      const known = asLoregateError(error);
      outcome = known.code;
      logRefusal(known, { caller, server, tool });
      throw error;
    } finally {
      const ms = Math.round((performance.now() - startedAt) * 10) / 10;
      try {
        await record(outcome, ms);
      } catch (error) {
        console.error(`Cannot write the audit log: ${messageOf(error)}`);
      }
      // Made-up names would each become a series.
      const isKnown = outcome !== "not_found" && outcome !== "unknown_tool";
      const named = isKnown ? { server, tool } : { server: "", tool: "" };
      metrics.observe(named.server, named.tool, outcome, ms);
      observation?.end({ ...named, caller, outcome });
    }
  };
}

/** A write is on record before it is sent, so that no kill can hide it. */
export const recordWrite: Middleware = (next) => async (call) => {
  try {
    if (call.tool.access === "write") await call.recordStart();
  } catch (cause) {
    const message = `The write was not made, because the audit log cannot record it: ${messageOf(cause)}`;
    const isOutage = cause instanceof LoregateError && cause.code === "backend_unavailable";
    const hint = isOutage
      ? "Call again once the database is back. Tools that read work meanwhile."
      : "Check the free space and state/audit.db in the home, then call again.";
    throw new LoregateError("audit_failed", message, hint, { cause });
  }
  return next(call);
};

/** Masked before they are clipped, since half a secret is no longer recognised. */
export function argumentsOnRecord(masker: Masker, args: JsonObject): string {
  const masked = masker.json(JSON.stringify(args));
  if (masked.length <= LONGEST_ARGUMENTS) return masked;
  const clip = (text: string, length: number) => `${text.slice(0, length)}… (${text.length} characters)`;
  const clipped = JSON.stringify(parseJson(masked), (_key, value: unknown) =>
    typeof value === "string" && value.length > LONGEST_TEXT ? clip(value, LONGEST_TEXT) : value,
  );
  return clipped.length <= LONGEST_ARGUMENTS ? clipped : JSON.stringify({ _clipped: clip(masked, LONGEST_ARGUMENTS) });
}
