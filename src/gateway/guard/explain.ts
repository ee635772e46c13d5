import { type Caller, isAmong } from "../../base/caller.ts";
import { LoregateError } from "../../base/errors.ts";
import { nearest } from "../../base/nearest.ts";
import type { Settings } from "../../base/settings/schema.ts";
import type { Access } from "../../idl/operation.ts";
import type { Registry } from "../registry/registry.ts";
import { asksForUser } from "./confirm.ts";
import { accessRule, confirmRule, rateRule } from "./policy.ts";

export interface Explanation {
  caller: string;
  server: string;
  tool: string;
  access: Access;
  /** Whether a call would go through: the tool is served, and the rule names the caller. */
  allowed: boolean;
  enabled: boolean;
  /** The key in loregate.yaml that decides, and whom it allows. */
  rule: string;
  allows: readonly string[];
  reason: string;
  confirm: boolean;
  confirm_rule?: string;
  rate: { limit: string; rule: string } | null;
}

export function explain(
  registry: Registry,
  { policy }: Settings,
  caller: Caller,
  server: string,
  name: string,
): Explanation {
  const view = registry.views.show(server);
  const tool = view.tools.find((candidate) => candidate.name === name);
  if (!tool) {
    const guess = nearest(
      name,
      view.tools.map((other) => other.name),
    );
    const hint = `${guess ? `The nearest is "${guess}". ` : ""}\`loregate registry show ${server}\` lists them.`;
    throw new LoregateError("unknown_tool", `${server} has no tool "${name}".`, hint);
  }
  const { key, value: allows, doubt } = accessRule(policy, server, tool);
  const rate = rateRule(policy, server, name);
  const confirm_rule = confirmRule(policy, server, tool);
  const enabled = view.enabled && tool.enabled && !tool.withheld;
  const isNamed = isAmong(caller, allows);
  const byRule = key.endsWith(".block_writes")
    ? `${key} is true, which beats every allow.`
    : `${key} is [${allows.join(", ")}], which ${isNamed ? "includes" : "does not include"} ${caller.id}.`;
  const state = tool.withheld ? "withheld until a change is approved" : "disabled";
  return {
    caller: caller.id,
    server,
    tool: name,
    access: tool.access,
    allowed: enabled && isNamed,
    enabled,
    rule: key,
    allows,
    reason: enabled ? (doubt ?? byRule) : `The tool is ${state}, so nobody can call it. Otherwise: ${doubt ?? byRule}`,
    confirm: confirm_rule !== undefined || asksForUser(tool),
    confirm_rule,
    rate: rate ? { limit: rate.value, rule: rate.key } : null,
  };
}
