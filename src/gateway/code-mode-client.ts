// The client that an MCP server sees behind `loregate mcp call`.
import type { JsonObject } from "../base/json.ts";
import { objectOf, textOf } from "../base/json-values.ts";
import type { CallRequest } from "./guard/call.ts";
import { type ClientSide, InputRequired, type Message, type Questions } from "./upstreams/client-side.ts";

const CAPABILITIES = { elicitation: { form: {}, url: {} } };
const LONGEST_QUESTION = 2000;

export type AskUser = (questions: Questions, signal: AbortSignal) => ReturnType<ClientSide["ask"]>;

/** It speaks the older protocol, so that a running `serve` keeps a server's state from one command to the next. */
export function codeModeClient(ask: AskUser = (questions) => Promise.reject(unanswerable(questions))): ClientSide {
  return { isStateless: false, capabilities: CAPABILITIES, ask, tell() {} };
}

/** A shell has no other way to follow a link to a resource. No tool's name holds a slash. */
export function namedCall(toolName: string): Pick<CallRequest, "toolName" | "method"> {
  return toolName === "resources/read" ? { toolName, method: toolName } : { toolName };
}

/** Says what was asked. */
export function unanswerable(questions: Questions): InputRequired {
  const asked = Object.values(questions);
  const hint = asked.every(({ method }) => method === "elicitation/create")
    ? `The call was stopped there. Ask the user, and repeat it with --answer '{"FIELD": VALUE}' or --answer accept for each question, or on a terminal.`
    : "The call was stopped there. It needs an MCP client that can answer this.";
  return new InputRequired(questions, undefined, { message: asked.map(wordsOf).join("\n"), hint });
}

function wordsOf({ method, params = {} }: Message): string {
  const json = (value: JsonObject) => JSON.stringify(value).slice(0, LONGEST_QUESTION);
  if (method !== "elicitation/create") return `The server asks for ${method}: ${json(params)}`;
  const form =
    params.mode === "url" ? `Page: ${textOf(params.url)}` : `Form: ${json(objectOf(params.requestedSchema))}`;
  return `The server asks: ${textOf(params.message)}\n${form}`;
}
