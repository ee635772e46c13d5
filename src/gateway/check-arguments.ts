import { type OutputUnit, type Schema, Validator } from "@cfworker/json-schema";
import { LoregateError } from "../base/errors.ts";
import { isJsonObject, type JsonObject, withRoundedNumbers } from "../base/json.ts";
import { nearest } from "../base/nearest.ts";
import type { JsonSchema } from "../idl/schema.ts";

const MOST_PROBLEMS = 5;
/** Their errors say only that something inside failed, which another error then names. */
const WRAPPERS = new Set([
  "properties",
  "items",
  "prefixItems",
  "$ref",
  "allOf",
  "additionalProperties",
  "patternProperties",
]);
const NAMED_SCHEMAS = new Set(["properties", "patternProperties", "$defs", "definitions"]);
const DATA = new Set(["enum", "const", "default", "examples"]);

const validators = new WeakMap<JsonSchema, Validator>();

/** Refuses arguments that do not fit the schema, naming the path of each fault. */
export function checkArguments(subject: string, schema: JsonSchema, args: JsonObject): void {
  let validator = validators.get(schema);
  if (!validator) {
    validator = new Validator(enforceable(withRoundedNumbers(schema)) as Schema, "2020-12", false);
    validators.set(schema, validator);
  }
  const { valid, errors } = validator.validate(withRoundedNumbers(args));
  if (valid) return;
  const known = Object.keys(isJsonObject(schema.properties) ? schema.properties : {});
  const problems = [...new Set(causes(errors).map((error) => describe(error, known)))];
  const more = problems.length > MOST_PROBLEMS ? ` And ${problems.length - MOST_PROBLEMS} more.` : "";
  throw new LoregateError(
    "invalid_arguments",
    `Wrong arguments for ${subject}. ${problems.slice(0, MOST_PROBLEMS).join(" ")}${more}`,
    "Nothing was sent. Correct the arguments by the tool's schema and call again.",
  );
}

/**
 * Formats are hints that upstreams read in their own ways, and a pattern in another dialect, or one that backtracks,
 * must not stop the gateway: both are left to the upstream.
 */
function enforceable(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(enforceable);
  if (!isJsonObject(schema)) return schema;
  const kept: JsonObject = {};
  for (const [keyword, value] of Object.entries(schema)) {
    if (keyword === "format" || keyword === "$id" || keyword === "id" || keyword === "pattern") continue;
    if (DATA.has(keyword)) kept[keyword] = value;
    else if (NAMED_SCHEMAS.has(keyword) && isJsonObject(value)) {
      kept[keyword] = Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, enforceable(inner)]));
    } else kept[keyword] = enforceable(value);
  }
  return kept;
}

function causes(errors: readonly OutputUnit[]): OutputUnit[] {
  const leaves = errors.filter(({ keyword }) => !WRAPPERS.has(keyword));
  // A property that is known but wrong is also reported as one that is not allowed.
  const faulty = new Set<string>();
  for (const { keyword, instanceLocation } of errors) {
    if (keyword === "false") continue;
    faulty.add(instanceLocation);
  }
  return leaves.filter(({ keyword, instanceLocation }) => keyword !== "false" || !faulty.has(instanceLocation));
}

function describe({ keyword, instanceLocation, error }: OutputUnit, known: readonly string[]): string {
  const path = instanceLocation
    .split("/")
    .slice(1)
    .map((key) => decodeURI(key).replaceAll("~1", "/").replaceAll("~0", "~").slice(0, 100));
  const missing = keyword === "required" && /"(.*)"/s.exec(error)?.[1];
  if (missing) return `${[...path, missing].join(".")}: is required.`;
  const where = path.join(".") || "arguments";
  if (keyword !== "false") return `${where}: ${error.replace(/^Instance /, "").slice(0, 400)}`;
  const guess = path.length === 1 && nearest(where, known);
  return `${where}: is unknown${guess ? ` (the nearest is "${guess}")` : ""}.`;
}
