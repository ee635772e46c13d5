// The pieces that pages of facts are written from.
import { isUnder } from "../../graph/model.ts";
import { asCode } from "../markdown.ts";
import type { Wording } from "../wording.ts";
import type { Outline } from "./outline.ts";
import type { Spot } from "./wiring.ts";

/** What every part of a page is made from. */
export interface Subject {
  id: string;
  outline: Outline;
  words: Wording;
}

export type Section = readonly [heading: string, lines: readonly string[]];

const JVM_FILE = /^(?:[^/]+\/){5,}([^/]+\/[^/]+\.(?:java|kt))$/;
const MAX_LISTED = 10;

/** A place as a target that the tools and the web app resolve exactly, from the module's folder. An unnamed handler is its file. */
export function placeIn({ id, outline }: Subject, { path, name }: Spot): string {
  const inside = isUnder(id, path) && path !== id ? path.slice(id.length + 1) : path;
  // Within one program, the end of a JVM package's long path says enough.
  const short = outline.unitOf(path) === outline.unitOf(id) ? (JVM_FILE.exec(inside)?.[1] ?? inside) : inside;
  return asCode(`${short}${name && !name.includes(" ") ? `#${name}` : ""}`);
}

export function list({ words }: Subject, items: readonly string[], max = MAX_LISTED): string[] {
  return [
    ...items.slice(0, max).map((item) => `- ${item}`),
    ...(items.length > max ? [`- … ${items.length - max} ${words.more}`] : []),
  ];
}

/** The same on one line. */
export function row({ words }: Subject, items: readonly string[], max: number): string {
  return [...items.slice(0, max), ...(items.length > max ? [`… ${items.length - max} ${words.more}`] : [])].join(", ");
}

/** A line of a list, unless there is nothing to say. */
export function labelled(label: string, text: string): string[] {
  return text ? [`- ${label}: ${text}`] : [];
}

export function sections(parts: readonly Section[]): string {
  return paragraphs(parts.flatMap(([heading, lines]) => (lines.length > 0 ? [`## ${heading}`, lines.join("\n")] : [])));
}

export function paragraphs(texts: readonly string[]): string {
  return texts.flatMap((text) => (text ? `${text}\n` : [])).join("\n");
}
