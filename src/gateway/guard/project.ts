import { parseFields, projectResult } from "../fields.ts";
import type { Middleware } from "./call.ts";

export const project: Middleware = (next) => async (call) => {
  // Read first, so that a wrong list stops a write before it is made.
  const selection = parseFields(call.fields);
  const result = await next(call);
  return selection && !result.isError ? projectResult(result, selection) : result;
};
