export const CALLER_KINDS = ["human", "service", "agent"] as const;
export type CallerKind = (typeof CALLER_KINDS)[number];

/** Who makes a call. */
export interface Caller {
  /** "local", "anonymous" or "<kind>:<name>": how the policy and the audit log name this caller. */
  readonly id: string;
  readonly kind: CallerKind;
  readonly admin: boolean;
  /** From its token or its JWT. */
  readonly groups?: readonly string[];
  /** When its token was made. */
  readonly since?: string;
}

/** Whom results, masks, sessions and the like belong to. Rights go by name, but a new token of an old name is another holder. */
export const holderOf = ({ id, since }: Caller) => (since ? `${id} ${since}` : id);

/** stdio and the command line. */
export const LOCAL_CALLER: Caller = { id: "local", kind: "agent", admin: true };
/** A request that is admitted without a token. */
export const ANONYMOUS_CALLER: Caller = { id: "anonymous", kind: "agent", admin: false };

/** Whoever can read the output of `serve`. No token can take this name, since a token's name starts with a letter or digit. */
export const OWNER_CALLER: Caller = { id: "human:@owner", kind: "human", admin: true };

/** Whether a policy's list of kinds, "kind:name" and "group:name" entries and "local" names this caller. */
export function isAmong(caller: Caller, allowed: readonly string[]): boolean {
  return allowed.includes(caller.kind) || allowed.includes(caller.id) || isInGroupAmong(caller, allowed);
}

function isInGroupAmong({ groups }: Caller, names: readonly unknown[]): boolean {
  return groups?.some((group) => names.includes(`group:${group}`)) ?? false;
}

/** The JWT that a caller signed in with, for token exchange alone. Kept apart, so that printing a caller never shows it. */
export const subjectTokens = new WeakMap<Caller, string>();

/** The address at which a caller reached `serve`, for a link that leads back there. */
export const origins = new WeakMap<Caller, () => string>();

/** Whether a caller may change a server in the registry, read its audit log and confirm its calls. */
export function manages(caller: Caller, owner: string | null | undefined): boolean {
  if (caller.admin) return true;
  if (caller.kind !== "human" || !owner) return false;
  return owner.startsWith("group:") ? isInGroupAmong(caller, [owner]) : [owner, `human:${owner}`].includes(caller.id);
}
