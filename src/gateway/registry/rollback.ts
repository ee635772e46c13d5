import { LoregateError } from "../../base/errors.ts";
import type { Source } from "../upstreams/source.ts";
import { type Effect, effectsOf } from "./effects.ts";
import { checkSamePlace } from "./from-afar.ts";
import type { Journal } from "./journal.ts";
import { isSame } from "./review.ts";
import { checkActor } from "./rules.ts";
import type { Actor, RegistryChange, ServerRecord, ServerState } from "./state.ts";
import { accessInForce } from "./views.ts";

const MOST_EFFECTS_NAMED = 20;

export interface RollbackPlan {
  version: number;
  state: ServerState;
  effects: Effect[];
  /** The version is one of a server that had this name before it was used again. */
  isOfEarlierServer: boolean;
  /** It widens access, and by more than taking back a removal. */
  needsConsent: boolean;
}

/** What restoring a version would do: by default the last of `history` that differs from the one in force. */
export function planRollback(
  { store, hooks }: Journal,
  name: string,
  history: readonly RegistryChange[],
  wanted: number | undefined,
  by: Actor,
): RollbackPlan {
  const current = store.record(name)?.state;
  const differs = (earlier: RegistryChange) => {
    const state = store.stateAt(name, earlier.version);
    return state !== undefined && !isSame(state, current);
  };
  const version = wanted ?? history.find(differs)?.version ?? 0;
  const isOfEarlierServer = !history.some((change) => change.version === version);
  const state = isOfEarlierServer && !by.commandLine ? undefined : store.stateAt(name, version);
  if (!state) {
    const message = `${name} has no ${wanted === undefined ? "earlier version" : `version ${wanted}`} to restore.`;
    throw new LoregateError("not_found", message, `\`loregate registry history ${name}\` lists its versions.`);
  }
  if (isOfEarlierServer && current) {
    const message = `Version ${version} is of an earlier server that was named ${name}. Nothing was changed.`;
    throw new LoregateError("already_exists", message, "Remove the present one first, to bring that one back.");
  }
  checkActor(name, current, state, by);
  // An owner can edit neither, and so must not get them from the history.
  if (!by.commandLine && !by.admin && (state.owner !== current?.owner || !isSame(state.source, current?.source))) {
    const message = `Version ${version} of ${name} has another owner, address or credential. Nothing was changed.`;
    throw new LoregateError("forbidden", message, "Restoring it needs an admin.");
  }
  // A version brings its own headers back, but the settings' credentials were given for the last address.
  if (!by.commandLine && hooks.hasCredentials(name))
    checkSamePlace(name, current ?? store.stateAt(name, store.lastRemoval(name) - 1), state);
  const summaries = store.summaries([...state.tools, ...(current?.tools ?? [])].map(({ hash }) => hash));
  const effects = effectsOf(current, state, (tool) => accessInForce(tool, summaries.get(tool.hash)?.access));
  const undoesRemoval = !current && version === history[1]?.version;
  return {
    version,
    state,
    effects,
    isOfEarlierServer,
    needsConsent: !undoesRemoval && effects.some(({ widens }) => widens),
  };
}

/** What was found out about the server stays, for as long as it comes from the same source. */
export function restored(name: string, state: ServerState, current: ServerRecord | undefined): ServerRecord {
  const isSameSource = current && isSame(describer(current.state.source), describer(state.source));
  const findings = isSameSource ? current.findings : { givenNames: current?.findings.givenNames };
  return { name, version: 0, state, findings };
}

/** The part of a source that its readings come from. */
function describer({ kind, definition, service, address, command }: Source) {
  return definition ? { kind, definition, service } : { kind, address, command };
}

export function widensAccess(name: string, { version, effects }: RollbackPlan): LoregateError {
  const widening = effects.filter(({ widens }) => widens).map(({ text }) => text);
  const more = widening.length > MOST_EFFECTS_NAMED ? `; and ${widening.length - MOST_EFFECTS_NAMED} more` : "";
  return new LoregateError(
    "widens_access",
    `Restoring version ${version} of ${name} widens access: it ${widening.slice(0, MOST_EFFECTS_NAMED).join("; ")}${more}. Nothing was changed.`,
    'If that is what you want, add --yes, or "yes": true in a request.',
  );
}
