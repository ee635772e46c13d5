import { LoregateError } from "../../base/errors.ts";
import { jsonIn } from "../../base/json.ts";
import { countTokens } from "../../base/tokens.ts";
import type { ToolSchema } from "../directory.ts";
import { describeUnmatched, FIELDS_SCHEMA, parseFields, projectValue } from "../fields.ts";
import type { Gateway } from "../gateway.ts";
import type { CallRequest, Viewer } from "../guard/call.ts";
import { maskCountsOf } from "../guard/masking/masks.ts";
import { NOTES, splitNotes } from "../result-notes.ts";
import { type ToolResult, textResult } from "../upstreams/adapter.ts";
import { ResultStore } from "./result-store.ts";
import { shapeOfText } from "./shape.ts";

const BEGINNING_TOKENS = 500;
const PART_TOKENS = 8000;
const COUNTED_AT_ONCE = 1000;

export const RESULTS_SERVER = "results";
export const RESULT_URI = "loregate://results/";

export const READ_RESULT: ToolSchema = {
  server: RESULTS_SERVER,
  name: "read",
  operation: "read",
  access: "read",
  description: "Read a stored result in parts. With _fields, only those paths of its JSON are read.",
  inputSchema: {
    type: "object",
    properties: {
      id: { type: "string" },
      offset: { type: "integer", minimum: 0, description: "The next_offset of the last part" },
      max_tokens: { type: "integer", minimum: 100, default: PART_TOKENS },
      _fields: FIELDS_SCHEMA,
    },
    required: ["id"],
    additionalProperties: false,
  },
  annotations: { readOnlyHint: true },
};

export interface PartRequest {
  id: string;
  offset?: number;
  max_tokens?: number;
  fields?: unknown;
}

export interface Part {
  text: string;
  offset: number;
  next_offset?: number;
  total_chars: number;
}

/** Keeps results that would flood an agent's context out of it. They are stored after masking and projection. */
export class LargeResults {
  readonly #store: ResultStore;

  constructor(private readonly gateway: Gateway) {
    this.#store = new ResultStore(gateway.home);
  }

  /** The result itself, or what stands for it. `viaOmni` says whether the caller has `invoke_tool` to read on with. */
  async fit(request: CallRequest, result: ToolResult, viaOmni: boolean): Promise<ToolResult> {
    const { limits } = this.gateway.settings.current;
    const { content, notes } = splitNotes(result.content);
    const texts = content.flatMap((block) => textOf(block) ?? []);
    const text = texts.join("\n");
    const structured = result.structuredContent === undefined ? "" : JSON.stringify(result.structuredContent);
    const isLarge = (content: string) => endWithin(content, 0, limits.result_tokens) < content.length;
    // Clients show the one or the other, so the two do not add up.
    if (!isLarge(text) && !isLarge(structured)) return result;

    const put = (content: string) =>
      this.#store.put(request.caller, { server: request.serverName, tool: request.toolName, text: content }, limits);
    const main = isLarge(text) ? text : structured;
    const value = jsonIn(main);
    const other = main === text ? structured : text;
    const isRepeated = other === "" || (value !== undefined && JSON.stringify(jsonIn(other)) === JSON.stringify(value));
    const id = await put(main);
    const end = endWithin(main, 0, Math.min(BEGINNING_TOKENS, limits.result_tokens));
    const fields = value === undefined ? "" : " Add _fields to read only some paths, from offset 0.";
    const stub = {
      stored: true,
      id,
      uri: RESULT_URI + id,
      total_chars: main.length,
      masked: maskCountsOf(result),
      shape: shapeOfText(main, value),
      beginning: main.slice(0, end),
      next_offset: end,
      ...(!isRepeated && { [main === text ? "structured_id" : "text_id"]: await put(other) }),
      hint: viaOmni
        ? `Too large to show. Read on with invoke_tool(server: "results", tool: "read", arguments: {id, offset}).${fields}`
        : `Too large to show. Read on in the resource ${RESULT_URI}${id}?offset=${end}${value === undefined ? "" : `, or only some paths in ${RESULT_URI}${id}?fields=a,b.c`}`,
    };
    const { structuredContent: _, ...rest } = result;
    const media = result.content.filter((block) => textOf(block) === undefined);
    return { ...rest, content: [...textResult(JSON.stringify(stub)).content, ...media, ...notes] };
  }

  read(viewer: Viewer, part: PartRequest): Promise<Part> {
    const request = { ...viewer, serverName: RESULTS_SERVER, toolName: READ_RESULT.name, arguments: { ...part } };
    return this.gateway.guard.audited(request, () => this.#read(viewer, part));
  }

  async #read(viewer: Viewer, { id, offset = 0, max_tokens = PART_TOKENS, fields }: PartRequest): Promise<Part> {
    const { limits } = this.gateway.settings.current;
    const { directory } = this.gateway;
    const selection = parseFields(fields);
    const stored = await this.#store.get(viewer.caller, id, limits);
    const tool = stored && directory.served(stored.server)?.tools.get(stored.tool);
    // Reading it again writes nothing, so a read-only connection may.
    if (!stored || !tool || !directory.mayCall({ caller: viewer.caller }, stored.server, tool)) {
      const hint = `A result is kept for ${limits.stored_hours} hours, for its caller alone, while they may call its tool. Call that tool again.`;
      throw new LoregateError("not_found", `There is no stored result "${id.slice(0, 100)}".`, hint);
    }
    let { text } = stored;
    if (selection) {
      const value = jsonIn(text);
      if (value === undefined)
        throw new LoregateError("invalid_arguments", "This result is not JSON.", "Read it without _fields.");
      const { value: projected, unmatched } = projectValue(value, selection);
      if (selection.every((parts) => unmatched.has(parts.join(".")))) {
        throw new LoregateError(
          "invalid_arguments",
          NOTES.unmatched + describeUnmatched(unmatched),
          "Choose paths from the result's shape.",
        );
      }
      text = JSON.stringify(projected);
    }
    if (!Number.isInteger(offset) || offset < 0 || offset > text.length) {
      throw new LoregateError(
        "invalid_arguments",
        `The offset must lie between 0 and ${text.length}.`,
        "Pass the next_offset of the last part, with the same _fields.",
      );
    }
    const end = endWithin(text, offset, Math.min(max_tokens, limits.result_tokens * 0.98));
    return {
      text: text.slice(offset, end),
      offset,
      ...(end < text.length && { next_offset: end }),
      total_chars: text.length,
    };
  }
}

function textOf(block: ToolResult["content"][number]): string | undefined {
  if (block.type === "text") return block.text;
  return block.type === "resource" && "text" in block.resource ? block.resource.text : undefined;
}

/** How far a text can be taken from `start` within a budget. It always advances, and never splits a character. */
function endWithin(text: string, start: number, tokens: number): number {
  // A token is at least a byte, and a UTF-16 unit at most three.
  if ((text.length - start) * 3 <= tokens) return text.length;
  let end = start;
  let left = tokens;
  for (let step = COUNTED_AT_ONCE; step >= 10 && end < text.length; ) {
    let next = Math.min(text.length, end + step);
    if (/[\ud800-\udbff]/.test(text.charAt(next - 1)) && next < text.length) next++;
    const cost = countTokens(text.slice(end, next));
    if (cost > left && !(end === start && step === 10)) step /= 10;
    else [end, left] = [next, left - cost];
  }
  return end;
}
