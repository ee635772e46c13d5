// The words by which others may name a thing.

import path from "node:path";
import { partsOf } from "../../base/words.ts";
import { type GraphNode, isThing } from "../../graph/model.ts";
import type { Thing } from "../../wiring/findings.ts";
import { HTTP_OPERATION } from "../../wiring/operation-names.ts";
import { shortNameOf } from "../../wiring/thing-names.ts";
import { fileTitle } from "../prepare.ts";

const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);
const ACCESSORS = ["get", "set", "has", "is", "with", "clear", "add"];
const HAS_ACCESSORS: ReadonlySet<string> = new Set(["field", "column"]);

/** `to_code`, `toCode` and `ToCode`. */
function cases(name: string): string[] {
  const parts = partsOf(name);
  const pascal = parts.map(capital).join("");
  const camel = (parts[0] ?? "") + parts.slice(1).map(capital).join("");
  // Go writes UserID.
  const withInitials = parts.map((part) =>
    /^(id|url|api|ip|uri|http|json|html)$/.test(part) ? part.toUpperCase() : capital(part),
  );
  return [name, parts.join("_"), camel, pascal, withInitials.join("")];
}

/** A pattern for a name in any case, with or without marks between its words. */
export const inAnyCase = (name: string): string => partsOf(name).join("[_-]?");

/** Finds whole words, in any case. */
export const wordPattern = (sources: readonly string[]): RegExp =>
  new RegExp(String.raw`(?<!\w)(?:${sources.join("|")})(?!\w)`, "gi");

/** A field in each case, and after these verbs. */
export function accessedAs(name: string, verbs: readonly string[]): string[] {
  const [, snake, , pascal] = cases(name);
  return [
    ...cases(name),
    ...verbs.flatMap((verb) => [`${verb}${pascal}`, `${capital(verb)}${pascal}`, `${verb}_${snake}`]),
  ];
}

export function fieldSpellings(name: string): string[] {
  const parts = partsOf(name);
  return [...accessedAs(name, ACCESSORS), parts.join("-"), `get${parts.map(capital).join("")}List`];
}

/** Its stem; the folder for an `index`; a partial without its underscore; a component as a tag. */
export function fileSpellings(filePath: string): string[] {
  const { name: stem, base } = path.posix.parse(filePath);
  const title = fileTitle(filePath).replace(/^_(?=[a-z])|(?<=.)\.(html|blade|d|text|json)$/gi, "");
  const asTag = partsOf(title).length > 1 ? [partsOf(title).join("-"), partsOf(title).map(capital).join("")] : [];
  return [stem || base, title, ...asTag];
}

export function spellingsOf(node: GraphNode): string[] {
  const { kind, qualifiedName } = node;
  const name = isThing(node) ? shortNameOf(kind as Thing, qualifiedName) : node.name;
  if (kind === "file" || (name === "default" && kind !== "method")) return fileSpellings(node.file.path);
  if (kind === "constructor") return [name, ...qualifiedName.split(".").slice(-2, -1)];
  if (HAS_ACCESSORS.has(kind)) return fieldSpellings(name.replace(/^[$@]+/, ""));
  if (kind !== "operation") return [name.replace(/(?<=\w)=$/, "")];
  const route = HTTP_OPERATION.exec(qualifiedName)?.[2];
  if (route === undefined) return cases(name);
  // Its beginning is often in a base URL or a mount, so a route is sought by its last fixed step.
  return route.match(/\/[\w.-]+(?=\/|$)/g)?.slice(-1) ?? [];
}
