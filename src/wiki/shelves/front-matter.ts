import matter from "gray-matter";
import { FAILSAFE_SCHEMA, load } from "js-yaml";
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

export function parseDocument(saved: string): Document {
  // Unlike in source, a lone CR ends a line in Markdown.
  const text = saved.replaceAll("\r", "\n");
  // YAML may also end with three dots.
  const start = text.trimStart().replace(/^(---.*\n(?:(?!---).*\n)*?)\.\.\.(?=[ \t]*$)/my, "$1---");
  // Whatever the language, it is only split here: gray-matter would run front matter in JavaScript.
  const language = matter.test(start) ? matter.language(start).name : "";
  const split = matter(start, { engines: { [language]: () => ({}), yaml: () => ({}), javascript: () => ({}) } });
  const yaml = split.matter ?? "";
  // A document may open with a horizontal rule.
  const asItIs = { fields: {}, body: text, offset: 0 };
  if (split.content === start || start.endsWith(yaml || "\0") || /\W/.test(language)) return asItIs;
  const body = split.content.replace(/^(?:[ \t]*\n)+/, "");
  const offset = text.slice(0, text.length - body.length).split("\n").length - 1;
  if (!/^(ya?ml)?$/i.test(language)) return { fields: {}, body, offset, problem: `it is ${language}, not YAML` };
  try {
    const data = load(yaml, { schema: FAILSAFE_SCHEMA }) ?? {};
    if (!isJsonObject(data)) return asItIs;
    const texts = (value: unknown) => [value].flat().filter((item) => typeof item === "string" && item !== "");
    const entries = Object.entries(data).map(([key, value]) => [key.toLowerCase(), texts(value)]);
    return { fields: Object.fromEntries(entries), body, offset };
  } catch (error) {
    return { fields: {}, body, offset, problem: messageOf(error).split("\n", 1)[0] };
  }
}

export function frontMatter(fields: Record<string, string | readonly string[] | undefined>): string {
  const isPlain = (value: string) =>
    /^[a-z][\w./-]*$/i.test(value) && !/^([a-f\d]+|true|false|null|yes|no|on|off|y|n)$/i.test(value);
  const scalar = (value: string) => (isPlain(value) ? value : JSON.stringify(value));
  const lines = Object.entries(fields).flatMap(([key, value]) => {
    if (typeof value === "string") return `${key}: ${scalar(value)}\n`;
    return value ? [`${key}:\n`, ...value.map((item) => `  - ${scalar(item)}\n`)] : [];
  });
  return `---\n${lines.join("")}---\n`;
}
