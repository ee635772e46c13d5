import { isAmong } from "../../base/caller.ts";
import type { Policy } from "../../base/settings/policy.ts";
import type { ServedTool } from "../registry/served.ts";
import { type BoundPolicy, isSameName } from "./bind-policy.ts";
import type { Viewer } from "./call.ts";

type Subject = Pick<ServedTool, "name" | "access">;

/** A value of the policy, with the key that it stands under. */
export interface Rule<Value> {
  key: string;
  value: Value;
  /** Set where the rule is one that names nothing. */
  doubt?: string;
}

/** A tool may be named `constructor`. */
export function own<Value>(record: Record<string, Value> | undefined, key: string): Value | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** The one rule that decides who may call a tool: the narrowest that speaks of it, unless writes are blocked. */
export function accessRule(policy: BoundPolicy, server: string, { name, access }: Subject): Rule<readonly string[]> {
  const idle = policy.doubts?.find(
    (doubt) => doubt.server === server && doubt.accesses.includes(access) && isSameName(doubt.tool ?? name, name),
  );
  if (idle) {
    const subject = idle.tool === undefined ? server : `${server}/${name}`;
    const doubt = `${idle.key} names nothing that is registered, and may be meant to protect ${subject}.`;
    return { key: idle.key, value: [], doubt };
  }
  const rules = own(policy.servers, server);
  if (access === "write" && rules?.block_writes) return { key: `policy.servers.${server}.block_writes`, value: [] };
  const allow = own(rules?.tools, name)?.allow;
  if (allow) return { key: `policy.servers.${server}.tools.${name}.allow`, value: allow };
  if (rules?.[access]) return { key: `policy.servers.${server}.${access}`, value: rules[access] };
  return { key: `policy.default.${access}`, value: policy.default[access] };
}

export function rateRule(policy: Policy, server: string, tool: string): Rule<string> | undefined {
  const rules = own(policy.servers, server);
  const toolRate = own(rules?.tools, tool)?.rate;
  if (toolRate) return { key: `policy.servers.${server}.tools.${tool}.rate`, value: toolRate };
  if (rules?.rate) return { key: `policy.servers.${server}.rate`, value: rules.rate };
  return policy.default.rate ? { key: "policy.default.rate", value: policy.default.rate } : undefined;
}

export function needsConfirmation(policy: Policy, server: string, tool: string): boolean {
  return own(own(policy.servers, server)?.tools, tool)?.confirm ?? false;
}

/** The kinds and names of the callers that the policy lets call a tool. */
export function whoMayCall(policy: Policy, server: string, tool: Subject): readonly string[] {
  return accessRule(policy, server, tool).value;
}

/** Decides for calls, and for every list and search too. */
export function mayCall(policy: Policy, { caller, readOnly }: Viewer, server: string, tool: Subject): boolean {
  return !(readOnly && tool.access === "write") && isAmong(caller, whoMayCall(policy, server, tool));
}
