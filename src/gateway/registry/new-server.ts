// How a server enters the registry, and what it must not inherit from an earlier one of its name.
import { LoregateError } from "../../base/errors.ts";
import type { Reading } from "../upstreams/adapter.ts";
import type { Source } from "../upstreams/source.ts";
import { checkFromAfar } from "./from-afar.ts";
import type { Journal } from "./journal.ts";
import { isSame } from "./review.ts";
import { checkActor, checkServerName, checkSource } from "./rules.ts";
import type { Actor, RegistryChange, ServerRecord, ServerState } from "./state.ts";
import type { RegistryStore } from "./store.ts";

export interface AddOptions {
  by: Actor;
  owner?: string;
  origin?: string;
  /** False for what a crawled file names: its command or address is then not used until a person enables the server. */
  trusted?: boolean;
  /** The credentials of a removed server of this name are meant for this one. */
  keepCredentials?: boolean;
  /** It comes from a client's file, which a later import compares with. */
  imported?: boolean;
  /** In place of reading the source. `null` registers the server without tools. */
  reading?: Reading | null;
}

export function newState(source: Source, { owner, origin, imported, trusted = true }: AddOptions): ServerState {
  const found = (origin !== undefined || imported) && { origin, discovered: source };
  return {
    source: source.kind === "mcp" ? { ...source, isolation: source.isolation ?? "caller" } : source,
    trusted,
    ...found,
    owner,
    enabled: false,
    approved: false,
    described: { description: "" },
    tools: [],
  };
}

/** The removed server that last had this name, unless the new one is the same upstream with the same owner. */
function otherHolder(
  store: RegistryStore,
  name: string,
  { source, owner }: ServerState,
): { removal: number } | undefined {
  const removal = store.lastVersion(name);
  const old = store.stateAt(name, removal - 1);
  const place = ({ kind, definition, address, command }: Source) => [kind, definition, address, command];
  return old && !(old.owner === owner && isSame(place(old.source), place(source))) ? { removal } : undefined;
}

export function saveNew(
  journal: Journal,
  record: ServerRecord,
  { by, keepCredentials }: AddOptions,
  summary: string,
): RegistryChange {
  const holder = keepCredentials ? undefined : otherHolder(journal.store, record.name, record.state);
  if (holder) journal.hooks.onReused(record.name, holder.removal);
  return journal.saveVersion(record, by, "add", summary);
}

export function checkNew(
  { store, hooks }: Journal,
  name: string,
  state: ServerState,
  { by, keepCredentials }: AddOptions,
): void {
  checkServerName(name);
  checkSource(state.source);
  checkActor(name, undefined, state, by);
  checkFromAfar(name, undefined, state, by, hooks.hasCredentials(name));
  if (store.record(name)) {
    const hint =
      "`loregate registry crawl` reads it anew, `registry edit` changes it, and `registry remove` frees the name.";
    throw new LoregateError("already_exists", `A server is already registered as "${name}".`, hint);
  }
  if (hooks.isToolset(name))
    throw new LoregateError("already_exists", `A toolset is named "${name}".`, "Choose another name.");
  if (!keepCredentials && hooks.hasCredentials(name) && otherHolder(store, name, state)) {
    throw new LoregateError(
      "already_exists",
      `"${name}" was another server's name, and credentials.${name} in loregate.yaml would go to this one.`,
      "Choose another name, or remove that entry. If it is meant for this server, add it with --keep-credentials.",
    );
  }
}
