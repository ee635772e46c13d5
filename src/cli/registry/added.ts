// What `registry add` points out about a server that it has just read.
import { groupBy } from "../../base/collections.ts";
import type { Settings } from "../../base/settings/schema.ts";
import type { ServerRecord } from "../../gateway/registry/state.ts";
import { unsetVariablesOf } from "../../gateway/upstreams/source.ts";
import type { SkippedOperation } from "../../idl/operation.ts";

const MOST_REASONS = 20;
const MOST_NAMED = 3;

export function skippedLines(skipped: readonly SkippedOperation[]): string[] {
  const lines = [...groupBy(skipped, ({ reason }) => reason)].map(([reason, group]) => {
    const names = group.slice(0, MOST_NAMED).map(({ operation }) => operation);
    const more = group.length > MOST_NAMED ? ` and ${group.length - MOST_NAMED} more` : "";
    return `Skipped ${names.join(", ")}${more}: ${reason}`;
  });
  return lines.length > MOST_REASONS ? [...lines.slice(0, MOST_REASONS), "`registry show` lists the rest."] : lines;
}

export function credentialWarnings({ name, state, findings }: ServerRecord, { credentials }: Settings): string[] {
  const missing = Object.hasOwn(credentials, name) ? undefined : findings.reading?.missingCredential;
  const unset = unsetVariablesOf(state.source).map(
    (variable) => `$${variable} is not set here. Set it where loregate runs, or calls will fail.`,
  );
  if (!missing) return unset;
  const wanted = `The description asks for a credential on ${missing.operations} of its ${state.tools.length} operations, and none is set.`;
  return [`${wanted} Give it with \`loregate registry edit ${name} ${missing.flags}\`.`, ...unset];
}
