import { partsOf, wordsOf } from "../../base/words.ts";
import { type JsonSchema, listOf, textOf } from "../../idl/schema.ts";
import { stemOf, termsOf } from "../../search/terms.ts";
import { STOP_WORDS } from "../../search/vocabulary.ts";
import type { ServedServer, ServedTool } from "../registry/served.ts";
import { shorten } from "../shorten.ts";
import { type Action, actionOf } from "./thesaurus.ts";
import { WEIGHTS } from "./weights.ts";

const LENGTH_SHARE = 0.6;
const BODY_CHARS = 600;
const ARGUMENT_CHARS = 100;
const MOST_ARGUMENTS = 40;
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
  isSearch: boolean;
  isDeprecated: boolean;
}

/** The words of one server's tools. Lengths count against fixed norms, so that scores compare between servers. */
export class ToolIndex {
  readonly cards: Card[] = [];
  /** For each term, pairs of a card's place and the term's weighed count in it. */
  readonly postings = new Map<string, number[]>();

  constructor(readonly server: ServedServer) {
    const schemas = server.inputSchemas();
    const about = termsOf(`${server.name} ${shorten(server.description)}`);
    for (const tool of server.tools.values()) {
      const schema = schemas.get(tool.name) ?? {};
      const title = titleOf(tool);
      const properties = Object.entries(schema.properties ?? {}).slice(0, MOST_ARGUMENTS);
      const choices = (property: JsonSchema) =>
        listOf(property.enum ?? property.items?.enum)
          .slice(0, 20)
          .join(" ");
      this.#add([
        [termsWithPairs(title), WEIGHTS.field.title, 6],
        [termsOf(partsOfText(tool.name).join(" ")), WEIGHTS.field.name, 4],
        [
          termsOf(tool.operation === tool.name ? "" : tool.operation.replace(/^[A-Z]+ |\{[^}]*\}/g, " ")),
          WEIGHTS.field.path,
          3,
        ],
        [termsOf(tool.description.slice(title.length, title.length + BODY_CHARS)), WEIGHTS.field.body, 30],
        [
          termsOf(properties.map(([key, property]) => `${key} ${choices(property)}`).join(" ")),
          WEIGHTS.field.arguments,
          15,
        ],
        [
          termsOf(properties.map(([, property]) => textOf(property.description).slice(0, ARGUMENT_CHARS)).join(" ")),
          WEIGHTS.field.argumentText,
          50,
        ],
        [about, WEIGHTS.field.server, 15],
      ]);
      this.cards.push(cardOf(tool, title, schema));
    }
    const sizes = new Map<string, number>();
    for (const { steps } of this.cards) sizes.set(String(steps[0]), (sizes.get(String(steps[0])) ?? 0) + 1);
    for (const card of this.cards) card.prominence = (sizes.get(String(card.steps[0])) ?? 0) / this.cards.length;
  }

  #add(fields: readonly [terms: readonly string[], weight: number, usualLength: number][]): void {
    const place = this.cards.length;
    for (const [terms, weight, usualLength] of fields) {
      const count =
        weight / (1 - LENGTH_SHARE + (LENGTH_SHARE * Math.max(terms.length, usualLength / 2)) / usualLength);
      for (const term of terms) {
        const posting = this.postings.get(term);
        if (!posting) this.postings.set(term, [place, count]);
        else if (posting.at(-2) === place) posting[posting.length - 1] = (posting.at(-1) ?? 0) + count;
        else posting.push(place, count);
      }
    }
  }
}

/** The first sentence of its description. */
export function titleOf({ description }: ServedTool): string {
  return /^(?:Deprecated\. )?.{0,160}?(?=\.\s|\.?$|\n)|^.{0,160}/.exec(description)?.[0] ?? "";
}

function partsOfText(text: string): string[] {
  return wordsOf(text).flatMap(partsOf);
}

function contentStems(text: string): string[] {
  return partsOfText(text)
    .filter((word) => word.length > 1 && !STOP_WORDS.has(word))
    .map(stemOf);
}

/** Neighbours are terms too, so that "pull request" is more than its words. */
function termsWithPairs(text: string): string[] {
  const stems = contentStems(text);
  return [...termsOf(text), ...stems.slice(1).map((stem, index) => `${stems[index]} ${stem}`)];
}

function cardOf(tool: ServedTool, title: string, schema: JsonSchema): Card {
  const [, method = "", path = ""] = /^([A-Z]+) (\/.*)/.exec(tool.operation) ?? [];
  const named = contentStems(tool.name);
  const titled = title ? contentStems(title) : named;
  const verb = actionOf(titled[0] ?? "") ?? named.map(actionOf).find(Boolean);
  const written = method === "DELETE" ? "delete" : verb === "read" ? undefined : (verb ?? METHOD_ACTIONS[method]);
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
    isSearch:
      tool.access === "read" &&
      needs.length === 0 &&
      [...named, ...steps.flat()].some((stem) => stem === "search" || stem === "find"),
    isDeprecated: /^Deprecated\b|\((legacy|deprecated)\)/i.test(title),
  };
}
