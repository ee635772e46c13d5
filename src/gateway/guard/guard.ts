import type { RegistryChange } from "../registry/state.ts";
import { authorize } from "./authorize.ts";
import type { CallRequest, GuardContext, Handler, Middleware } from "./call.ts";
import { addCredentials } from "./credentials.ts";
import { project } from "./project.ts";
import { validate } from "./validate.ts";

/** The one chain of steps that every call passes. */
export class Guard {
  readonly call: Handler<CallRequest>;

  constructor(context: GuardContext, callUpstream: Handler) {
    // Outermost first.
    const steps: Middleware[] = [validate, project, addCredentials];
    this.call = authorize(
      context,
      steps.reduceRight((next, step) => step(next), callUpstream),
    );
  }

  /** Runs inside the change's transaction, so throwing undoes the change. */
  recordChange(_change: RegistryChange): void {}

  close(): void {}
}
