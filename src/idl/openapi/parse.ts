import yaml from "js-yaml";
import { type ParseError, parse as parseLeniently, printParseErrorCode } from "jsonc-parser";
import { messageOf } from "../../base/errors.ts";
import { lineFinder } from "../lines.ts";
import { DefinitionError, type DefinitionFile } from "../operation.ts";

// Without YAML's timestamps, so that `default: 2024-01-01` stays the text that it is.
const SCHEMA = yaml.CORE_SCHEMA.extend({ implicit: [Reflect.get(yaml, "types").merge] });
const MAX_VALUES_FROM_ALIASES = 2_000_000;

/** A JSON or YAML document as data. */
export function parseDocument(file: DefinitionFile): unknown {
  const isJson = /\.json$/i.test(file.name) ? /^\s*[{[/`]/.test(file.text) : /^\s*[{[]/.test(file.text);
  if (!isJson || /\.ya?ml$/i.test(file.name)) return parseYaml(file);
  try {
    return JSON.parse(file.text);
  } catch (error) {
    const faults: ParseError[] = [];
    parseLeniently(file.text, faults, { disallowComments: true });
    const [fault] = faults;
    const reason = fault
      ? printParseErrorCode(fault.error)
          .replace(/\B[A-Z]/g, " $&")
          .toLowerCase()
      : messageOf(error);
    throw new DefinitionError(file.name, lineFinder(file.text)(fault?.offset ?? 0), `not valid JSON: ${reason}`);
  }
}

export type LineRanges = Map<unknown, [first: number, last: number]>;

/** The document, and the lines of each object in it, from the line of its key. JSON is read as YAML here. */
export function parseWithLines(file: DefinitionFile): { document: unknown; lines: LineRanges } {
  const lineAt = lineFinder(file.text);
  const lines: LineRanges = new Map();
  const starts: number[] = [];
  const document = parseYaml(file, (event, { position, result }) => {
    if (event === "open") return void starts.push(position);
    const start = starts.pop() ?? 0;
    if (typeof result !== "object" || result === null) return;
    // The parser has already read on to the next key when a block ends.
    let end = position - 1;
    while (end > start && /\s/.test(file.text[end] ?? " ")) end--;
    const isAlias = (lines.get(result)?.[1] ?? Infinity) < lineAt(start);
    if (!isAlias) lines.set(result, [lineAt(start), lineAt(end)]);
  });
  return { document, lines };
}

function parseYaml({ name, text }: DefinitionFile, listener?: yaml.LoadOptions["listener"]): unknown {
  try {
    const document = yaml.load(text, { schema: SCHEMA, json: true, listener });
    if (text.includes("*") && expandedSize(document, new Map()) > text.length + MAX_VALUES_FROM_ALIASES) {
      throw new DefinitionError(name, 1, "its YAML aliases repeat without bound", "Use $ref in place of the aliases.");
    }
    return document;
  } catch (error) {
    if (error instanceof RangeError) throw new DefinitionError(name, 1, "it is nested too deeply");
    if (!(error instanceof yaml.YAMLException)) throw error;
    throw new DefinitionError(name, (error.mark?.line ?? 0) + 1, `not valid YAML: ${error.reason}`);
  }
}

function expandedSize(value: unknown, sizes: Map<unknown, number>): number {
  if (typeof value !== "object" || value === null) return 1;
  let size = sizes.get(value);
  if (size === undefined) {
    sizes.set(value, Infinity);
    size = Object.values(value).reduce((sum: number, inner) => sum + expandedSize(inner, sizes), 1);
    sizes.set(value, size);
  }
  return size;
}
