import { asLoregateError, type LoregateError } from "../../base/errors.ts";
import { contentHash } from "../../base/hash.ts";
import { isJsonObject, parseJson } from "../../base/json.ts";
import { mapValues } from "../../base/json-values.ts";
import type { ServedServer } from "../registry/served.ts";
import { type ToolResult, UpstreamError } from "../upstreams/adapter.ts";
import type { ClientSide, Message, Questions } from "../upstreams/client-side.ts";
import type { Call, Handler, Middleware } from "./call.ts";
import { isJson, replaceStrings } from "./masking/json-strings.ts";
import type { Hide } from "./masking/masker.ts";
import { maskersFor } from "./masking/maskers.ts";
import { countMasks, withMaskCounts } from "./masking/masks.ts";
import type { Tags } from "./masking/tags.ts";

/** How to mask the two forms in which an upstream's words arrive. */
export interface Filter {
  text(text: string): string;
  value<Value>(value: Value): Value;
}

export const mask =
  (tags: Tags): Middleware =>
  (next) =>
  async (call) => {
    const { results } = await maskersFor(call.settings.policy, call.server.name);
    if (!results) return next(call);
    const hide: Hide = (kind, value) => tags.maskOf(scopeOf(call), kind, value);
    const filter: Filter = { text: (text) => results.text(text, hide), value: (value) => results.value(value, hide) };
    try {
      return await filtered(filter, next, call);
    } finally {
      await tags.save();
    }
  };

/** Where a question holds data, whose fields' names do say what it is. */
const DATA_KEYS = new Set(["input", "structuredContent", "metadata", "_meta"]);
const isSchema = (value: unknown) => isJsonObject(value) && "type" in value;

const destinations = new WeakMap<ServedServer, string>();

/** Who may send a mask back, and where to. A name that now leads elsewhere gets none of the old values. */
export function scopeOf({ caller, server }: Call): string {
  const { address, command } = server.source;
  const destination =
    destinations.get(server) ?? contentHash(JSON.stringify([server.name, address, command?.program, command?.args]));
  destinations.set(server, destination);
  return `${destination} ${caller.id}`;
}

/** Says in `_meta` how many masks a result holds. Its content stays as programs expect it. */
export const reportMasks: Middleware = (next) => async (call) => {
  const result = await next(call);
  const { content, structuredContent } = result;
  // The structured content says the same again, unless the text is only a summary.
  const counts = countMasks(content.map(wordsOf).join()) ?? countMasks(JSON.stringify(structuredContent ?? null));
  if (!counts) return result;
  const isAnswer = call.method !== undefined && isJsonObject(structuredContent);
  return isAnswer
    ? { content, structuredContent: withMaskCounts(structuredContent, counts) }
    : withMaskCounts(result, counts);
};

function wordsOf(block: ToolResult["content"][number]): string {
  if (block.type === "text") return block.text;
  return block.type === "image" || block.type === "audio" ? "" : JSON.stringify(block);
}

/** A filter from a function that knows nothing of JSON. Where it would break some, it gets the strings alone. */
export function filterOf(change: (text: string) => string): Filter {
  const text = (given: string) => {
    const changed = change(given);
    const breaksJson = changed !== given && given.includes('"') && !isJson(changed) && isJson(given);
    return breaksJson ? replaceStrings(given, text) : changed;
  };
  const value = <Value>(given: Value) => {
    const json = JSON.stringify(given);
    const changed = text(json);
    return changed === json ? given : (parseJson(changed) as Value);
  };
  return { text, value };
}

/** Makes the call, and filters all that comes back: progress, questions and news, the result or the error. */
export async function filtered(filter: Filter, next: Handler, call: Call): Promise<ToolResult> {
  const { onProgress, client } = call;
  try {
    const result = await next({
      ...call,
      onProgress: onProgress && ((progress) => onProgress(filter.value(progress))),
      client: client && filteredClient(filter, client),
    });
    return filterResult(filter, result);
  } catch (thrown) {
    const error = withFilteredData(asLoregateError(thrown), filter);
    throw Object.assign(error, { message: filter.text(error.message), hint: filter.text(error.hint) });
  }
}

export function withFilteredData(error: LoregateError, filter: Filter): LoregateError {
  if (!(error instanceof UpstreamError) || error.data === undefined) return error;
  return Object.assign(error, { data: filter.value({ data: error.data }).data });
}

function filteredClient(filter: Filter, client: ClientSide): ClientSide {
  return {
    ...client,
    tell: ({ method, params }) => client.tell({ method, params: params && filter.value(params) }),
    ask(questions, signal, resumption) {
      // A state can be neither changed nor given away, so one that holds something masked stays in the gateway.
      const state = resumption?.requestState ?? "";
      return client.ask(
        filteredQuestions(filter, questions),
        signal,
        filter.text(state) === state ? resumption : undefined,
      );
    },
  };
}

/** Text by text, since the names in a form's schema, such as `password`, say nothing of the values under them. */
function filteredQuestions(filter: Filter, questions: Questions): Questions {
  const visit = (value: unknown): unknown => {
    if (typeof value === "string") return filter.text(value);
    if (Array.isArray(value)) return value.map(visit);
    if (!isJsonObject(value)) return value;
    if (value.type === "image" || value.type === "audio") return value;
    return mapValues(value, (inner, key) =>
      DATA_KEYS.has(key) && !isSchema(inner) ? filter.value(inner) : visit(inner),
    );
  };
  return mapValues(questions, (question) => visit(question) as Message);
}

export function filterResult(filter: Filter, { content, ...rest }: ToolResult): ToolResult {
  const blocks = content.map((given) => {
    const block = given._meta ? { ...given, _meta: filter.value(given._meta) } : given;
    if (block.type === "text") return { ...block, text: filter.text(block.text) };
    if (block.type === "image" || block.type === "audio") return block;
    if (block.type === "resource_link") return filter.value(block);
    if ("text" in block.resource) {
      const { text, ...about } = block.resource;
      return { ...block, resource: { ...filter.value(about), text: filter.text(text) } };
    }
    const { blob, ...about } = block.resource;
    return { ...block, resource: { ...filter.value(about), blob } };
  });
  return { content: blocks, ...(Object.keys(rest).length > 0 && filter.value(rest)) };
}
