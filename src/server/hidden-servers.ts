import { type Caller, isAmong, LOCAL_CALLER, manages } from "../base/caller.ts";
import { restrictedRepositories } from "../base/restricted-repositories.ts";
import type { Gateway } from "../gateway/gateway.ts";
import { repoNameOf } from "../graph/model.ts";

/**
 * The servers, removed ones too, that a crawl found in repositories which the policy hides from this caller. Their
 * tools are that repository's text, so not even an admin manages them. The command line can read the files anyway.
 */
export function serversHiddenFrom(gateway: Gateway, caller: Caller): Set<string> {
  const repositories = repositoriesHiddenFrom(gateway, caller);
  const records = repositories.size > 0 ? [...gateway.registry.records(), ...gateway.registry.removed()] : [];
  return new Set(records.flatMap(({ name, state }) => (isAmongFiles(state.origin, repositories) ? name : [])));
}

export function repositoriesHiddenFrom({ home, settings }: Gateway, caller: Caller): Set<string> {
  const restricted = caller === LOCAL_CALLER ? [] : restrictedRepositories(home, settings.current);
  return new Set(restricted.flatMap(({ name, allow }) => (isAmong(caller, allow) ? [] : name)));
}

/** `file` starts with its repository's name. */
export const isAmongFiles = (file: string | undefined, repositories: ReadonlySet<string>) =>
  file !== undefined && repositories.has(repoNameOf(file).toLowerCase());

/** `manages`, but for the servers that are hidden from the caller. */
export function managedBy(gateway: Gateway, caller: Caller): (server: string, owner?: string | null) => boolean {
  const hidden = caller.admin || caller.kind === "human" ? serversHiddenFrom(gateway, caller) : undefined;
  return (server, owner) => manages(caller, owner) && !hidden?.has(server);
}
