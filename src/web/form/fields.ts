// A tool's input schema as the fields of a form, and what was typed there as JSON.
import { ApiError } from "../api/client.ts";

export interface Field {
  name: string;
  required: boolean;
  description: string;
  /** As it is named to a person. */
  type: string;
  /** `text` is sent as a string. Each of the others holds JSON, and `choice` and `choices` offer `options`. */
  control: "text" | "number" | "choice" | "choices" | "json";
  options: unknown[];
  placeholder: string;
}

export type Typed = Readonly<Record<string, string>>;

const CONTROLS = new Map<string, Field["control"]>([
  ["string", "text"],
  ["integer", "number"],
  ["number", "number"],
]);

const objectOf = (value: unknown) => (typeof value === "object" && value ? value : {}) as Record<string, unknown>;
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const asText = (value: unknown) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));

export function fieldsOf(schema: object): Field[] {
  const { properties, required } = objectOf(schema);
  const fields = Object.entries(objectOf(properties)).map(([name, value]): Field => {
    const property = objectOf(value);
    const types = [property.type ?? []].flat().filter((type) => type !== "null");
    const type = types.join(" or ") || "JSON";
    const choice = type === "boolean" ? [true, false] : listOf(property.enum);
    const choices = type === "array" ? listOf(objectOf(property.items).enum) : [];
    let control = CONTROLS.get(type) ?? "json";
    if (choice.length > 0) control = "choice";
    else if (choices.length > 0) control = "choices";
    return {
      name,
      required: listOf(required).includes(name),
      description: asText(property.description),
      type,
      control,
      options: [...choice, ...choices],
      placeholder:
        asText(property.default) || (type === "object" || type === "array" ? asText(skeletonOf(property)) : ""),
    };
  });
  return fields.sort((a, b) => Number(b.required) - Number(a.required));
}

function skeletonOf(schema: unknown, depth = 0): unknown {
  const { type, properties, items } = objectOf(schema);
  if (type === "array") return depth < 2 ? [skeletonOf(items, depth + 1)] : [];
  if (type === "boolean") return false;
  if (type === "integer" || type === "number") return 0;
  if (type !== "object") return "";
  const members = depth < 2 ? Object.entries(objectOf(properties)).slice(0, 8) : [];
  return Object.fromEntries(members.map(([name, inner]) => [name, skeletonOf(inner, depth + 1)]));
}

export function typedFrom(fields: readonly Field[], args: unknown): Typed {
  const given = objectOf(args);
  const known = fields.filter(({ name }) => Object.hasOwn(given, name));
  return Object.fromEntries(
    known.map(({ name, control }) => [name, (control === "text" ? asText : JSON.stringify)(given[name])]),
  );
}

export const textOf = (typed: Typed, name: string) => (Object.hasOwn(typed, name) && typed[name]) || "";

/** The text is joined, not parsed, so that no digit of a long integer is lost. Empty fields are left out. */
export function argumentText(fields: readonly Field[], typed: Typed): string {
  const members = fields.flatMap(({ name, control, type }) => {
    const text = control === "text" ? textOf(typed, name) : textOf(typed, name).trim();
    if (text === "") return [];
    const isString = control === "text" || (type.includes("string") && !isJson(text));
    if (isString || isJson(text)) return `${JSON.stringify(name)}:${isString ? JSON.stringify(text) : text}`;
    const hint = control === "number" ? "Write it in digits." : 'Write it as JSON, with "double quotes" around texts.';
    throw new ApiError(
      "invalid_arguments",
      `${name} is not ${control === "number" ? "a number" : "JSON"}. Nothing was sent.`,
      hint,
    );
  });
  return `{${members.join(",")}}`;
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
