import type { Caller } from "../../base/caller.ts";
import { LoregateError } from "../../base/errors.ts";

/** What a credential rests on, as data: a token's hash, or a JWT's end and the settings that it was checked by. */
export type Proof = { tokenHash: string } | { expiresAt: number; oidc: string };

/** What a request proved about its sender. */
export interface Credential {
  readonly caller: Caller;
  readonly proof?: Proof;
  /** Asked again for as long as a response stays open, so that revocation and expiry end streams too. */
  holds(): boolean;
}

export function unauthenticated(
  message: string,
  hint = "Send `Authorization: Bearer TOKEN`. `loregate token create` on the server's machine makes one.",
): LoregateError {
  return new LoregateError("unauthenticated", message, hint);
}
