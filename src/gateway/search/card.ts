import { partsOf, wordsOf } from "../../base/words.ts";
import type { JsonSchema } from "../../idl/schema.ts";
import { stemOf } from "../../search/terms.ts";
import { STOP_WORDS } from "../../search/vocabulary.ts";
import type { ServedTool } from "../registry/served.ts";
import { type Action, actionOf } from "./thesaurus.ts";

/** A path with so many tools at or below it is as central as any. */
const CENTRAL_TOOLS = 20;
const METHOD_ACTIONS: Record<string, Action> = {
  GET: "read",
  POST: "create",
  PUT: "update",
  PATCH: "update",
  DELETE: "delete",
};
const IDENTIFIER = /^(id|uri|uid|uuid|number|key|slug|sha|name)s?$/;

/** What ranking knows of a tool beside its words. */
export interface Card {
  tool: ServedTool;
  action: Action | undefined;
  /** The stems of its title, without the verb. */
  subject: string[];
  /** The things that it has to be given the identifier of. */
  needs: string[];
  /** The fixed steps of its path, or the nouns of its name. */
  steps: string[][];
  /** The share of its server's tools whose first step is the same. */
  prominence: number;
  /** How many tools stand at or below its path, from 0 to 1. An API offers most for the things that matter most. */
  centrality: number;
  /** The place of the first tool with the same steps. They act on one kind of thing, and each describes a part of it. */
  family: number;
  isSearch: boolean;
  isDeprecated: boolean;
}

/** Fills in what follows from a tool's place among the others. */
export function relate(cards: readonly Card[]): void {
  const below = new Map<string, number>();
  const families = new Map<string, number>();
  const keyOf = (steps: readonly string[][], length = steps.length) => steps.slice(0, length).join("/");
  cards.forEach((card, place) => {
    const { steps } = card;
    for (let length = 1; length <= steps.length; length++)
      below.set(keyOf(steps, length), (below.get(keyOf(steps, length)) ?? 0) + 1);
    card.family = families.get(keyOf(steps)) ?? place;
    families.set(keyOf(steps), card.family);
  });
  for (const card of cards) {
    card.prominence = (below.get(keyOf(card.steps, 1)) ?? 0) / cards.length;
    card.centrality = Math.min(1, Math.log(below.get(keyOf(card.steps)) ?? 1) / Math.log(CENTRAL_TOOLS));
  }
}

/** The first sentence of its description. */
export function titleOf({ description }: ServedTool): string {
  return /^(?:Deprecated\. )?.{0,160}?(?=\.\s|\.?$|\n)|^.{0,160}/.exec(description)?.[0] ?? "";
}

export function partsOfText(text: string): string[] {
  return wordsOf(text).flatMap(partsOf);
}

export function contentStems(text: string): string[] {
  return partsOfText(text)
    .filter((word) => word.length > 1 && !STOP_WORDS.has(word))
    .map(stemOf);
}

export function cardOf(tool: ServedTool, title: string, schema: JsonSchema): Card {
  const [, method = "", path = ""] = /^([A-Z]+) (\/.*)/.exec(tool.operation) ?? [];
  const named = contentStems(tool.name);
  const titled = title ? contentStems(title) : named;
  const verb = actionOf(titled[0] ?? "") ?? named.map(actionOf).find(Boolean);
  const change = verb === "read" ? undefined : (verb ?? METHOD_ACTIONS[method]);
  const written = method === "DELETE" ? "delete" : change;
  const segments = path.split("/").filter((segment) => segment && !/^(v?\d[\d.]*|api)$/.test(segment));
  const steps = path
    ? segments
        .filter((segment) => !segment.startsWith("{"))
        .map(partsOfText)
        .map((words) => words.map(stemOf))
    : named.filter((stem) => !actionOf(stem)).map((stem) => [stem]);
  const needs = (schema.required ?? []).flatMap((key) => {
    const words = partsOfText(key);
    const at = segments.indexOf(`{${key.replace(/^path_/, "")}}`);
    if (!IDENTIFIER.test(words.at(-1) ?? "") || (at < 0 && !/^(id|uri)s?$/.test(words.at(-1) ?? ""))) return [];
    const noun = words.at(-2) ?? partsOfText(segments[at - 1] ?? "").at(-1) ?? steps.at(-1)?.at(-1);
    return noun ? stemOf(noun) : [];
  });
  return {
    tool,
    action: tool.access === "read" ? "read" : written,
    subject: [...new Set(actionOf(titled[0] ?? "") ? titled.slice(1) : titled)],
    needs,
    steps,
    prominence: 0,
    centrality: 0,
    family: 0,
    isSearch:
      tool.access === "read" &&
      needs.length === 0 &&
      [...named, ...steps.flat()].some((stem) => stem === "search" || stem === "find"),
    isDeprecated: /^Deprecated\b|\((legacy|deprecated)\)/i.test(title),
  };
}
