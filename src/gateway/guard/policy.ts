import { isAmong } from "../../base/caller.ts";
import type { Policy } from "../../base/settings/policy.ts";
import type { ServedTool } from "../registry/served.ts";
import { fitsPattern } from "../registry/tool-names.ts";
import type { BoundPolicy, BoundToolRule } from "./bind-policy.ts";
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

function toolRule<Field extends "allow" | "confirm" | "rate">(
  policy: Policy,
  server: string,
  tool: string,
  field: Field,
): Rule<NonNullable<BoundToolRule[Field]>> | undefined {
  const rule: BoundToolRule | undefined = own(own(policy.servers, server)?.tools, tool);
  const value = rule?.[field];
  if (value === undefined) return undefined;
  return { key: `policy.servers.${server}.tools.${rule?.writtenUnder?.[field] ?? tool}.${field}`, value };
}

/** The one rule that decides who may call a tool: the narrowest that speaks of it, unless writes are blocked. */
export function accessRule(policy: BoundPolicy, server: string, { name, access }: Subject): Rule<readonly string[]> {
  const idle = policy.doubts?.find(
    (doubt) => doubt.server === server && doubt.accesses.includes(access) && fitsPattern(doubt.tool ?? name, name),
  );
  if (idle) {
    const subject = idle.tool === undefined ? server : `${server}/${name}`;
    const doubt = `${idle.key} names nothing that is registered, and may be meant to protect ${subject}.`;
    return { key: idle.key, value: [], doubt };
  }
  const rules = own(policy.servers, server);
  if (access === "write" && rules?.block_writes) return { key: `policy.servers.${server}.block_writes`, value: [] };
  const allow = toolRule(policy, server, name, "allow");
  if (allow) return allow;
  if (rules?.[access]) return { key: `policy.servers.${server}.${access}`, value: rules[access] };
  return { key: `policy.default.${access}`, value: policy.default[access] };
}

export function rateRule(policy: Policy, server: string, tool: string): Rule<string> | undefined {
  const rules = own(policy.servers, server);
  const toolRate = toolRule(policy, server, tool, "rate");
  if (toolRate) return toolRate;
  if (rules?.rate) return { key: `policy.servers.${server}.rate`, value: rules.rate };
  return policy.default.rate ? { key: "policy.default.rate", value: policy.default.rate } : undefined;
}

/** The key of the rule by which a call of this tool waits for a person, if it does. */
export function confirmRule(policy: Policy, server: string, { name, access }: Subject): string | undefined {
  const ofTool = toolRule(policy, server, name, "confirm");
  if (ofTool) return ofTool.value ? ofTool.key : undefined;
  const confirm = own(policy.servers, server)?.confirm;
  return confirm === true || (confirm === "writes" && access === "write")
    ? `policy.servers.${server}.confirm`
    : undefined;
}

/** The kinds and names of the callers that the policy lets call a tool. */
export function whoMayCall(policy: Policy, server: string, tool: Subject): readonly string[] {
  return accessRule(policy, server, tool).value;
}

/** Decides for calls, and for every list and search too. */
export function mayCall(policy: Policy, { caller, readOnly }: Viewer, server: string, tool: Subject): boolean {
  return !(readOnly && tool.access === "write") && isAmong(caller, whoMayCall(policy, server, tool));
}
