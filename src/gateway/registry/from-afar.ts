// What an admin on another machine may not put into a source. Each would give them the gateway's own rights.
import { namesSecret } from "../upstreams/credentials.ts";
import { isUrl, keyringSecretsOf, type Source, variablesOf } from "../upstreams/source.ts";
import { isSame } from "./review.ts";
import { commandLineOnly } from "./rules.ts";
import type { Actor, ServerState } from "./state.ts";
import { sourceInForce } from "./views.ts";

function filesOf({ definition, caFile, importPaths = [] }: Source): string[] {
  return [definition && !isUrl(definition) ? definition : [], caFile ?? [], importPaths].flat();
}

function placeOf(state: ServerState) {
  const { kind, address, definition, variables, tls, transport, caFile } = sourceInForce(state);
  return [kind, address, definition, variables, tls, transport, caFile];
}

/** `hasCredentials`: the settings have some under this name. */
export function checkFromAfar(
  name: string,
  before: ServerState | undefined,
  after: ServerState,
  by: Actor,
  hasCredentials: boolean,
): void {
  // The crawler and heartbeats are no admins: what they bring is literal, and untrusted until a person agrees.
  if (by.commandLine || !by.admin) return;
  if (after.source.command && !isSame(after.source.command, before?.source.command))
    throw commandLineOnly(name, "set a command to run");
  const { source } = after;
  const known = before ? filesOf(before.source) : [];
  if (filesOf(source).some((file) => !known.includes(file)))
    throw commandLineOnly(name, "read a file of loregate's machine");
  const keepsHeader = Object.entries(source.headers ?? {}).some(
    ([header, value]) => !/^\$\{caller\}$/.test(value) && before?.source.headers?.[header] === value,
  );
  const keepsVariable = Object.entries(source.variables ?? {}).some(
    ([variable, value]) => namesSecret(variable) && before?.source.variables?.[variable] === value,
  );
  const hasReferences = variablesOf(source).length + keyringSecretsOf(source).length > 0;
  if (hasCredentials || keepsHeader || keepsVariable || hasReferences) checkSamePlace(name, before, after);
}

/** For a server that has credentials. */
export function checkSamePlace(name: string, before: ServerState | undefined, after: ServerState): void {
  if (!(before && isSame(placeOf(before), placeOf(after))))
    throw commandLineOnly(name, "send its credentials to another address");
}
