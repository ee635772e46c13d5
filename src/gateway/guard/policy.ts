import { isAmong } from "../../base/caller.ts";
import type { Policy } from "../../base/settings/policy.ts";
import type { ServedTool } from "../registry/served.ts";
import type { Viewer } from "./call.ts";

type Subject = Pick<ServedTool, "name" | "access">;

/** The kinds and names of the callers that the policy lets call a tool. */
export function whoMayCall(policy: Policy, _server: string, tool: Subject): readonly string[] {
  return policy.default[tool.access];
}

/** Decides for calls, and for every list and search too. */
export function mayCall(policy: Policy, { caller, readOnly }: Viewer, server: string, tool: Subject): boolean {
  return !(readOnly && tool.access === "write") && isAmong(caller, whoMayCall(policy, server, tool));
}
