export const CALLER_KINDS = ["human", "service", "agent"] as const;
export type CallerKind = (typeof CALLER_KINDS)[number];

/** Who makes a call. */
export interface Caller {
  /** "local", "anonymous" or "<kind>:<name>": how the policy and the audit log name this caller. */
  readonly id: string;
  readonly kind: CallerKind;
  readonly admin: boolean;
}

/** stdio and the command line. */
export const LOCAL_CALLER: Caller = { id: "local", kind: "agent", admin: true };
/** A request without a token, to a server that is bound to loopback. */
export const ANONYMOUS_CALLER: Caller = { id: "anonymous", kind: "agent", admin: false };

/** Whether a policy's list of kinds, "kind:name" entries and "local" names this caller. */
export function isAmong(caller: Caller, allowed: readonly string[]): boolean {
  return allowed.includes(caller.kind) || allowed.includes(caller.id);
}
