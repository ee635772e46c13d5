import type { Settings } from "../../base/settings/schema.ts";
import { unsetVariablesOf } from "../upstreams/source.ts";
import type { ServerRecord } from "./state.ts";

export function credentialWarnings({ name, state, findings }: ServerRecord, { credentials }: Settings): string[] {
  const missing = Object.hasOwn(credentials, name) ? undefined : findings.reading?.missingCredential;
  const unset = unsetVariablesOf(state.source).map(
    (variable) => `$${variable} is not set here. Set it where loregate runs, or calls will fail.`,
  );
  if (!missing) return unset;
  const wanted = `The description asks for a credential on ${missing.operations} of its ${state.tools.length} operations, and none is set.`;
  return [`${wanted} Give it with \`loregate registry edit ${name} ${missing.flags}\`.`, ...unset];
}
