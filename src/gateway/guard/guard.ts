import type { Caller } from "../../base/caller.ts";
import { LoregateError } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import { maskSecrets } from "../../base/secrets.ts";
import type { RecordedChange } from "../registry/state.ts";
import { audit, recordWrite } from "./audit.ts";
import { AuditLog } from "./audit-log.ts";
import { authorize } from "./authorize.ts";
import type { CallRequest, GuardContext, Handler, Middleware } from "./call.ts";
import type { CallStore } from "./call-store.ts";
import { breakCircuit } from "./circuit-breaker.ts";
import { confirm } from "./confirm.ts";
import { Confirmations, type Decision, mayConfirm, noSuchWaitingCall, type WaitingCall } from "./confirmations.ts";
import { addCredentials } from "./credentials.ts";
import { limitInFlight } from "./in-flight.ts";
import { mask, reportMasks } from "./mask.ts";
import { Tags } from "./masking/tags.ts";
import { CallMetrics } from "./metrics.ts";
import { project } from "./project.ts";
import { relayQuestions } from "./questions.ts";
import { limitRate, rateStore } from "./rate-limit.ts";
import { restoreMasks } from "./restore.ts";
import { retryReads } from "./retry.ts";
import { passTrace } from "./trace.ts";
import { validate } from "./validate.ts";

/** The one chain of steps that every call passes. */
export class Guard {
  readonly call: Handler<CallRequest>;
  readonly auditLog: AuditLog;
  readonly metrics = new CallMetrics();
  readonly #context: GuardContext;
  readonly #confirmations: Confirmations;
  readonly #rates: CallStore;
  readonly #tags: Tags;

  constructor(context: GuardContext, callUpstream: Handler) {
    this.#context = context;
    this.auditLog = new AuditLog(context.home, () => context.settings());
    this.#confirmations = new Confirmations(context.home);
    this.#rates = rateStore(context.home);
    this.#tags = new Tags(context.home);
    // Outermost first. Masking sits inside projection, to see the name of every field.
    // A confirmation is used up only once nothing else would refuse the call.
    const steps: Middleware[] = [
      limitRate(this.#rates),
      reportMasks,
      relayQuestions(context, this.#tags, (request, work) => this.audited(request, work)),
      restoreMasks(this.#tags),
      validate,
      project,
      mask(this.#tags),
      limitInFlight,
      breakCircuit,
      confirm(this.#confirmations),
      recordWrite,
      addCredentials(context.home),
      passTrace,
      retryReads,
    ];
    const allowed = steps.reduceRight((next, step) => step(next), callUpstream);
    this.call = audit(context, this.auditLog, this.metrics, authorize(context, allowed));
  }

  /** Puts on record a call that reaches no upstream, such as the reading of a stored result. */
  audited<Result extends object>(request: CallRequest, work: () => Promise<Result>): Promise<Result> {
    return audit(this.#context, this.auditLog, this.metrics, work)(request);
  }

  /** Runs inside the change's transaction, so throwing undoes the change. */
  recordChange({ by, server, action, version, summary }: RecordedChange): void {
    this.#record(by, server, action, { version, summary: maskSecrets(summary) });
    // The next server of that name is another, with another owner.
    if (action === "remove") this.#confirmations.forget(server);
  }

  /** The calls that wait, or that are confirmed and not yet made, and that this caller may decide. */
  openCalls(viewer: Caller): WaitingCall[] {
    return this.#confirmations.open().filter(({ server }) => mayConfirm(viewer, this.#context.served(server)?.owner));
  }

  waitingCalls(viewer: Caller): WaitingCall[] {
    return this.openCalls(viewer).filter(({ confirmed_by }) => !confirmed_by);
  }

  /** Lets a waiting call through once, or turns down one that has not been made. */
  decide(id: string, by: Caller, decision: Decision): WaitingCall {
    const call = this.#confirmations.open().find((waiting) => waiting.id === id);
    if (!call) throw noSuchWaitingCall(id);
    if (!mayConfirm(by, this.#context.served(call.server)?.owner)) {
      const hint = "It needs a human who is an admin or owns the server.";
      throw new LoregateError("forbidden", `${by.id} may not decide this call.`, hint);
    }
    const action = call.confirmed_by ? "withdraw" : decision;
    this.#confirmations.decide(id, by, decision, (args) =>
      this.#record(by.id, call.server, action, { id, caller: call.caller, tool: call.tool, arguments: args }),
    );
    return call;
  }

  close(): void {
    this.auditLog.close();
    this.#confirmations.close();
    this.#rates.close();
    this.#tags.close();
  }

  #record(caller: string, server: string, action: string, details: JsonObject): void {
    const change = { caller, server, tool: `registry ${action}`, arguments: JSON.stringify(details) };
    this.auditLog.add({ ...change, time: Date.now(), kind: "change", outcome: "ok", ms: 0 });
  }
}
