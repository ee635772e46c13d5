import { LoregateError } from "../../base/errors.ts";
import { type JsonObject, parseJson } from "../../base/json.ts";
import { asPattern } from "../../base/words.ts";
import type { Call, Middleware } from "./call.ts";
import { type Filter, filtered, filterOf } from "./filter.ts";
import { scopeOf } from "./mask.ts";
import { isJson, replaceStrings } from "./masking/json-strings.ts";
import { MASK, MASK_START } from "./masking/masks.ts";
import { KEPT_DAYS, type Tags } from "./masking/tags.ts";

/** A shorter value would also match ordinary words of the reply. */
const SHORTEST_REPEATED = 6;

export const restoreMasks =
  (tags: Tags): Middleware =>
  (next) =>
  (call) => {
    const given = JSON.stringify(call.arguments);
    if (!given.includes(MASK_START)) return next(call);
    const restorer = new Restorer(tags, call);
    const sent = { ...call, arguments: parseJson(restorer.restore(given)) as JsonObject };
    return filtered(restorer.filter(), next, sent);
  };

/**
 * Puts the values back in place of tagged masks. A write that holds any other mask is refused: an agent that reads a
 * record, edits one field and writes it back would overwrite the real value.
 */
export class Restorer {
  readonly #masksByValue = new Map<string, string>();

  constructor(
    private readonly tags: Tags,
    private readonly call: Call,
  ) {}

  get hasRestored(): boolean {
    return this.#masksByValue.size > 0;
  }

  restore(json: string): string {
    const restored = restoreInJson(json, (mask, tag) => {
      const value = this.tags.valueBehind(scopeOf(this.call), tag);
      if (value === undefined) throw unknownMask(mask);
      this.#masksByValue.set(asText(value), mask);
      return value;
    });
    const [left] = (this.call.tool.access === "write" && restored.match(MASK)) || [];
    if (left) throw maskedSecret(left);
    return restored;
  }

  /** Masks again the values that it has put back. */
  filter(): Filter {
    return filterOf(maskingAgain(this.#masksByValue));
  }
}

/** Also in JSON that a string holds, such as a file's text, where the value needs its escapes. */
function restoreInJson(json: string, valueBehind: (mask: string, tag: string) => unknown): string {
  return replaceStrings(json, (text, _place, isKey) => {
    if (!text.includes(MASK_START)) return text;
    if (isJson(text)) return restoreInJson(text, valueBehind);
    let whole: unknown;
    const restored = text.replace(MASK, (mask, _kind, tag: string | undefined) => {
      const value = tag === undefined ? mask : valueBehind(mask, tag);
      if (mask === text && !isKey) whole = value;
      return asText(value);
    });
    return whole ?? restored;
  });
}

const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));

/** A reply may repeat a value where nothing shows what it is, as in "No such customer: 4155552671". */
function maskingAgain(masksByValue: ReadonlyMap<string, string>): (text: string) => string {
  const values = [...masksByValue.keys()].filter(({ length }) => length >= SHORTEST_REPEATED);
  const spellings = new Map(
    values.flatMap((value) => [value, JSON.stringify(value).slice(1, -1)].map((form) => [form, value] as const)),
  );
  if (spellings.size === 0) return (text) => text;
  const longestFirst = [...spellings.keys()].sort((a, b) => b.length - a.length);
  // A mask is matched first, so that nothing is replaced inside it.
  const pattern = new RegExp([MASK.source, ...longestFirst.map(asPattern)].join("|"), "g");
  return (text) => text.replace(pattern, (found) => masksByValue.get(spellings.get(found) ?? found) ?? found);
}

function unknownMask(mask: string): LoregateError {
  return new LoregateError(
    "masked_argument",
    `The arguments hold ${mask}, which this server has not shown to you in the last ${KEPT_DAYS} days. Nothing was sent.`,
    "A mask works only at the server that it came from. Read the value there again, or ask the user for it.",
  );
}

function maskedSecret(mask: string): LoregateError {
  return new LoregateError(
    "masked_argument",
    `The arguments hold ${mask}, which has no tag and cannot be replaced by its value. Nothing was sent.`,
    "Leave that field out, edit only the lines around it, or ask the user for its value.",
  );
}
