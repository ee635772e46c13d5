import { LoregateError } from "../../base/errors.ts";
import type { Call, CallRequest, GuardContext, Handler } from "./call.ts";
import { findTool } from "./find-tool.ts";
import { accessRule, mayCall } from "./policy.ts";

/** Finds the tool that a request names, if its caller may call it. */
export function authorize(context: GuardContext, next: Handler) {
  return async (request: CallRequest, recordStart: Call["recordStart"]) => {
    const settings = context.settings();
    const { server, tool } = findTool(context, request);
    if (!mayCall(settings.policy, request, server.name, tool)) {
      const subject = `${server.name}/${tool.name}`;
      const { key, doubt } = accessRule(settings.policy, server.name, tool);
      if (doubt) {
        const hint = "The gateway's operator has to correct or remove that rule in loregate.yaml.";
        throw new LoregateError("tool_denied", `${subject} is refused: ${doubt}`, hint);
      }
      throw request.readOnly && tool.access === "write"
        ? new LoregateError(
            "tool_denied",
            `${subject} writes, and this connection is read-only.`,
            "Use a tool that reads.",
          )
        : new LoregateError(
            "tool_denied",
            `The policy does not let ${request.caller.id} call ${subject}.`,
            `Ask the gateway's operator. The rule is ${key} in loregate.yaml.`,
          );
    }
    // V8 is several times slower to add keys to a spread copy than to spread into a literal that has them.
    return next({ recordStart, server, tool, settings, headers: {}, ...request });
  };
}
