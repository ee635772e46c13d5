import { checkArguments } from "../check-arguments.ts";
import type { Middleware } from "./call.ts";

export const validate: Middleware = (next) => async (call) => {
  checkArguments(`${call.server.name}/${call.tool.name}`, call.tool.definition().inputSchema, call.arguments);
  return next(call);
};
