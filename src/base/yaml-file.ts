// A YAML file that a person writes, checked against a schema. Each fault is reported with its line.
import { YAMLException } from "js-yaml";
import * as z from "zod";
import type { ErrorCode } from "./error-codes.ts";
import { LoregateError } from "./errors.ts";
import { isJsonObject } from "./json.ts";
import { nearest } from "./nearest.ts";
import { nodesAlong, type YamlNode, yamlNodes } from "./yaml.ts";

const SINGLE_QUOTES = "Put a path with backslashes in single quotes.";

export interface Scalar {
  value: unknown;
  key: PropertyKey | undefined;
  /** As it stands in the file. */
  written(): string;
  /** FILE:LINE. */
  where(): string;
}

export interface YamlFormat<Shape extends z.ZodType> {
  shape: Shape;
  code: ErrorCode;
  /** Gives each scalar's value, before the schema sees it. */
  prepare(scalar: Scalar): unknown;
}

export function parseYamlFile<Shape extends z.ZodType>(
  text: string,
  file: string,
  { shape, code, prepare }: YamlFormat<Shape>,
): z.infer<Shape> {
  const where = (offset = 0) => `${file}:${text.slice(0, offset).split("\n").length}`;
  const invalid = (offset: number | undefined, problem: string, hint: string) =>
    new LoregateError(code, `${where(offset)}: ${problem}`, hint);

  const foreignAt = text.search(/[\0\uFFFD]/);
  if (foreignAt >= 0) throw invalid(foreignAt, "the file is not UTF-8 text.", "Save it as UTF-8.");
  const [unseen] = text.matchAll(/^[ -]*(?:\w+:)?[\u00A0\u3000]/gm);
  if (unseen) throw invalid(unseen.index, "a no-break or wide space is no space in YAML.", "Type a plain space there.");
  let documents: YamlNode[];
  try {
    documents = yamlNodes(text);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const hint = /escape|hexadecimal/.test(error.reason) ? SINGLE_QUOTES : "Correct the YAML on that line.";
    throw invalid(error.mark?.position, `${error.reason}.`, hint);
  }
  const [root, second] = documents;
  if (second) throw invalid(second.start, "a second document begins.", "Remove the line of three hyphens.");
  const nodeAt = (keys: readonly PropertyKey[]) => nodesAlong(root, keys).at(-1);
  const offsetOf = (keys: readonly PropertyKey[]) => (nodeAt(keys)?.key ?? nodeAt(keys))?.start;

  const prepared = (value: unknown, keys: readonly PropertyKey[]): unknown => {
    if (Array.isArray(value)) return value.map((item, index) => prepared(item, [...keys, index]));
    if (isJsonObject(value)) {
      // `wiki:` with nothing under it means the defaults.
      const written = Object.entries(value).filter(([, inner]) => inner !== null);
      return Object.fromEntries(written.map(([key, inner]) => [key, prepared(inner, [...keys, key])]));
    }
    if (typeof value === "string" && /^[a-z]:[^\\/]*\p{Cc}/iu.test(value))
      throw invalid(offsetOf(keys), "a backslash between double quotes is an escape.", SINGLE_QUOTES);
    const written = () => text.slice(nodeAt(keys)?.start, nodeAt(keys)?.end);
    return prepare({ value, key: keys.at(-1), written, where: () => where(offsetOf(keys)) });
  };

  // Compiling the schema would take longer than it saves.
  const { data, error } = shape.safeParse(prepared(root?.value ?? {}, []), { jitless: true });
  if (!error) return data;
  const issue = error.issues.find((one) => one.code === "unrecognized_keys") ?? error.issues[0];
  const keys = issue?.path ?? [];
  if (issue?.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    const valid = keysAt(shape, keys);
    const hint = `Did you mean "${nearest(key, valid)}"? The keys here are: ${valid.join(", ")}.`;
    throw invalid(offsetOf([...keys, key]), `unknown key "${[...keys, key].join(".")}".`, hint);
  }
  const problem = `${keys.join(".") || "the file"}: ${issue?.message.replace(/^Invalid \w+: /, "")}.`;
  throw invalid(offsetOf(keys), problem, "Correct that value, or remove the key to get the default.");
}

function keysAt(shape: z.ZodType, keys: readonly PropertyKey[]): string[] {
  type Schema = z.core.JSONSchema.JSONSchema;
  const object = (schema: unknown): Schema => {
    const given = (schema ?? {}) as Schema;
    return given.anyOf?.find(({ type }) => type === "object") ?? given;
  };
  const root = z.toJSONSchema(shape, { unrepresentable: "any" });
  const found = keys.reduce<Schema>(
    (schema, key) => object(schema.properties?.[String(key)] ?? schema.items ?? schema.additionalProperties),
    root,
  );
  return Object.keys(found.properties ?? {});
}
