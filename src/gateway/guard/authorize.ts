import { LoregateError } from "../../base/errors.ts";
import { findTool } from "../find-tool.ts";
import type { AuditedRequest, GuardContext, Handler } from "./call.ts";
import { accessRule, mayCall } from "./policy.ts";

/** Finds the tool that a request names, if its caller may call it. */
export function authorize(context: GuardContext, next: Handler): Handler<AuditedRequest> {
  return async (request) => {
    const settings = context.settings();
    const { server, tool } = findTool(context, request);
    if (!mayCall(settings.policy, request, server.name, tool)) {
      const subject = `${server.name}/${tool.name}`;
      throw request.readOnly && tool.access === "write"
        ? new LoregateError(
            "tool_denied",
            `${subject} writes, and this connection is read-only.`,
            "Use a tool that reads.",
          )
        : new LoregateError(
            "tool_denied",
            `The policy does not let ${request.caller.id} call ${subject}.`,
            `Ask the gateway's operator. The rule is ${accessRule(settings.policy, server.name, tool).key} in loregate.yaml.`,
          );
    }
    return next({ ...request, server, tool, settings, headers: {} });
  };
}
