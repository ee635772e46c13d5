// Passes all that an upstream says through one change of its texts.
import { atOnce, breathing, type Steps } from "../../base/breathe.ts";
import { asLoregateError, type LoregateError } from "../../base/errors.ts";
import { isJsonObject, parseJson } from "../../base/json.ts";
import { mapValues } from "../../base/json-values.ts";
import { type ToolResult, UpstreamError } from "../upstreams/adapter.ts";
import type { ClientSide, Message, Questions } from "../upstreams/client-side.ts";
import type { Call, Handler } from "./call.ts";
import { isJson, replacingStrings } from "./masking/json-strings.ts";

/** Changes a text, and leaves JSON valid. */
export type Filter = (text: string, isKnownJson?: true) => Steps<string>;

type Block = ToolResult["content"][number];

/** Where a question holds data, whose fields' names do say what it is. */
const DATA_KEYS = new Set(["input", "structuredContent", "metadata", "_meta"]);
const isSchema = (value: unknown) => isJsonObject(value) && "type" in value;

/** A filter from a function that knows nothing of JSON. Where it would break some, it gets the strings alone. */
export function filterOf(change: (text: string) => string): Filter {
  return function* filter(given): Steps<string> {
    const changed = change(given);
    const breaksJson = changed !== given && given.includes('"') && !isJson(changed) && isJson(given);
    return breaksJson ? yield* replacingStrings(given, (text) => filter(text)) : changed;
  };
}

function* filteringValue<Value>(filter: Filter, value: Value): Steps<Value> {
  const json = JSON.stringify(value);
  const changed = yield* filter(json, true);
  return changed === json ? value : (parseJson(changed) as Value);
}

const filterValue = <Value>(filter: Filter, value: Value) => atOnce(filteringValue(filter, value));
const filterText = (filter: Filter, text: string) => atOnce(filter(text));

/** Makes the call, and filters all that comes back: progress, questions and news, the result or the error. */
export async function filtered(filter: Filter, next: Handler, call: Call): Promise<ToolResult> {
  const { onProgress, client } = call;
  try {
    const result = await next({
      ...call,
      onProgress: onProgress && ((progress) => onProgress(filterValue(filter, progress))),
      client: client && filteredClient(filter, client),
    });
    return await filterResult(filter, result);
  } catch (thrown) {
    const error = withFilteredData(asLoregateError(thrown), filter);
    throw Object.assign(error, { message: filterText(filter, error.message), hint: filterText(filter, error.hint) });
  }
}

export function withFilteredData(error: LoregateError, filter: Filter): LoregateError {
  if (!(error instanceof UpstreamError) || error.data === undefined) return error;
  return Object.assign(error, { data: filterValue(filter, { data: error.data }).data });
}

function filteredClient(filter: Filter, client: ClientSide): ClientSide {
  return {
    ...client,
    tell: ({ method, params }) => client.tell({ method, params: params && filterValue(filter, params) }),
    ask(questions, signal, resumption) {
      // A state can be neither changed nor given away, so one that holds something masked stays in the gateway.
      const state = resumption?.requestState ?? "";
      return client.ask(
        filteredQuestions(filter, questions),
        signal,
        filterText(filter, state) === state ? resumption : undefined,
      );
    },
  };
}

/** Text by text, since the names in a form's schema, such as `password`, say nothing of the values under them. */
function filteredQuestions(filter: Filter, questions: Questions): Questions {
  const visit = (value: unknown): unknown => {
    if (typeof value === "string") return filterText(filter, value);
    if (Array.isArray(value)) return value.map(visit);
    if (!isJsonObject(value)) return value;
    if (value.type === "image" || value.type === "audio") return value;
    return mapValues(value, (inner, key) =>
      DATA_KEYS.has(key) && !isSchema(inner) ? filterValue(filter, inner) : visit(inner),
    );
  };
  return mapValues(questions, (question) => visit(question) as Message);
}

/** The server answers others while a long result is filtered. */
export function filterResult(filter: Filter, result: ToolResult): ToolResult | Promise<ToolResult> {
  const steps = filteringResult(filter, result);
  const first = steps.next();
  return first.done ? first.value : breathing(steps);
}

function* filteringResult(filter: Filter, { content, ...rest }: ToolResult): Steps<ToolResult> {
  const blocks: Block[] = [];
  for (const block of content) blocks.push(yield* filteringBlock(filter, block));
  return { content: blocks, ...(Object.keys(rest).length > 0 && (yield* filteringValue(filter, rest))) };
}

function* filteringBlock(filter: Filter, given: Block): Steps<Block> {
  const block = given._meta ? { ...given, _meta: filterValue(filter, given._meta) } : given;
  if (block.type === "text") return { ...block, text: yield* filter(block.text) };
  if (block.type === "image" || block.type === "audio") return block;
  if (block.type === "resource_link") return filterValue(filter, block);
  if ("text" in block.resource) {
    // The address comes first, since it says what kind of file the text is.
    const { text, ...about } = block.resource;
    return { ...block, resource: yield* filteringValue(filter, { ...about, text }) };
  }
  const { blob, ...about } = block.resource;
  return { ...block, resource: { ...filterValue(filter, about), blob } };
}
