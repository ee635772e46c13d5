import { createRequire } from "node:module";
import type GrayMatter from "gray-matter";
import { parse } from "yaml";
import { messageOf } from "../../base/errors.ts";
import { isJsonObject } from "../../base/json.ts";

export interface Document {
  /** The front matter by lower-case key. Each value is a list of texts, so that a hash never becomes a number. */
  fields: Record<string, string[] | undefined>;
  body: string;
  /** How many lines of the file come before the body. */
  offset: number;
  /** Why the front matter was not read. */
  problem?: string;
}

const FRONT_MATTER = /^\s*---[ \t]*(\w*)[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const SIMPLE_FIELD = /^(\w+): (?:"([^"\\]*)"|([\w./-]+))$/;

export function parseDocument(saved: string): Document {
  // Unlike in source, a lone CR ends a line in Markdown.
  const text = saved.replaceAll("\r", "\n");
  const [header, language = "", yaml = ""] = FRONT_MATTER.exec(text) ?? [];
  if (header === undefined) return { fields: {}, body: text, offset: 0 };
  const body = text.slice(header.length).replace(/^(?:[ \t]*\n)+/, "");
  const offset = text.slice(0, text.length - body.length).split("\n").length - 1;
  if (!/^(ya?ml)?$/i.test(language)) return { fields: {}, body, offset, problem: `it is ${language}, not YAML` };
  try {
    const data = readSimpleFields(yaml) ?? readYaml(yaml);
    // A document may open with a horizontal rule.
    if (!isJsonObject(data)) return { fields: {}, body: text, offset: 0 };
    const texts = (value: unknown) => [value].flat().filter((item) => typeof item === "string" && item !== "");
    const entries = Object.entries(data).map(([key, value]) => [key.toLowerCase(), texts(value)]);
    return { fields: Object.fromEntries(entries), body, offset };
  } catch (error) {
    return { fields: {}, body, offset, problem: messageOf(error).split("\n", 1)[0] };
  }
}

/** What loregate writes is read without loading a parser. */
function readSimpleFields(yaml: string): object | undefined {
  const matches = yaml.split("\n").flatMap((line) => (line ? [SIMPLE_FIELD.exec(line)] : []));
  if (matches.includes(null)) return undefined;
  return Object.fromEntries(matches.map((match) => [match?.[1], match?.[2] ?? match?.[3]]));
}

function readYaml(yaml: string): unknown {
  const matter: typeof GrayMatter = createRequire(import.meta.url)("gray-matter");
  const engine = (text: string) => parse(text, { schema: "failsafe", prettyErrors: false, logLevel: "error" }) ?? {};
  return matter(`---\n${yaml}---\n`, { engines: { yaml: engine } }).data;
}

export function frontMatter(fields: Record<string, string | undefined>): string {
  const isPlain = (value: string) =>
    /^[a-z][\w./-]*$/i.test(value) && !/^([a-f\d]+|true|false|null|yes|no|on|off|y|n)$/i.test(value);
  const lines = Object.entries(fields).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}: ${isPlain(value) ? value : JSON.stringify(value)}\n`,
  );
  return `---\n${lines.join("")}---\n`;
}
