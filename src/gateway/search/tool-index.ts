import { listOf, textOf } from "../../base/json-values.ts";
import { wordsOf } from "../../base/words.ts";
import type { JsonSchema } from "../../idl/schema.ts";
import { termsOfWord } from "../../search/terms.ts";
import { STOP_WORDS } from "../../search/vocabulary.ts";
import type { ServedServer } from "../registry/served.ts";
import { shorten } from "../shorten.ts";
import { type Card, cardOf, contentStems, partsOfText, relate, titleOf } from "./card.ts";
import { WEIGHTS } from "./weights.ts";

const LENGTH_SHARE = 0.6;
const BODY_CHARS = 1000;
const ARGUMENT_CHARS = 200;
const MOST_ARGUMENTS = 40;
const MOST_CHOICES = 20;
const MOST_REPEATS = 8;
const MOST_REMEMBERED_WORDS = 20_000;

const knownWords = new Map<string, string[]>();

/** The words of one server's tools. Lengths count against fixed norms, so that scores compare between servers. */
export class ToolIndex {
  readonly cards: Card[] = [];
  /** For each term, pairs of a card's place and the term's weighed count in it. */
  readonly postings = new Map<string, number[]>();
  /** How many titles hold each pair of neighbouring words, by its initials. */
  readonly phrases = new Map<string, Map<string, number>>();

  constructor(readonly server: ServedServer) {
    const schemas = server.inputSchemas();
    const about = termsOf(`${server.name} ${shorten(server.description)}`);
    const bodies = ownSentences([...server.tools.values()].map((tool) => tool.description.slice(titleOf(tool).length)));
    for (const tool of server.tools.values()) {
      const schema = schemas.get(tool.name) ?? {};
      const title = titleOf(tool);
      const properties = Object.entries(schema.properties ?? {}).slice(0, MOST_ARGUMENTS);
      const ofArguments = (text: (key: string, property: JsonSchema) => string) =>
        termsOf(properties.map(([key, property]) => text(key, property)).join(" "));
      const path = tool.operation === tool.name ? "" : tool.operation.replace(/^[A-Z]+ |\{[^}]*\}/g, " ");
      const { field } = WEIGHTS;
      this.#add([
        [termsWithPairs(title), field.title, 6],
        [termsOf(partsOfText(tool.name).join(" ")), field.name, 4],
        [termsOf(path), field.path, 3],
        [termsOf(bodies[this.cards.length] ?? ""), field.body, 30],
        [ofArguments((key) => key), field.arguments, 10],
        [
          ofArguments((_, { enum: own, items }) =>
            listOf(own ?? items?.enum)
              .slice(0, MOST_CHOICES)
              .join(" "),
          ),
          field.choices,
          10,
        ],
        [ofArguments((_, { description }) => plain(textOf(description), ARGUMENT_CHARS)), field.argumentText, 50],
        [about, field.server, 15],
      ]);
      this.cards.push(cardOf(tool, title, schema));
      this.#addPhrases(title);
    }
    relate(this.cards);
  }

  #addPhrases(title: string): void {
    const words = partsOfText(title).slice(1);
    words.forEach((word, at) => {
      const next = words[at + 1];
      if (!next || STOP_WORDS.has(word) || STOP_WORDS.has(next)) return;
      const initials = word.charAt(0) + next.charAt(0);
      const phrases = this.phrases.get(initials) ?? new Map<string, number>();
      const phrase = `${word} ${next.replace(/(?<!s)s$/, "")}`;
      this.phrases.set(initials, phrases.set(phrase, (phrases.get(phrase) ?? 0) + 1));
    });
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

/** APIs are written in few words, so each is split and stemmed once. */
function termsOf(text: string): string[] {
  if (knownWords.size > MOST_REMEMBERED_WORDS) knownWords.clear();
  const terms: string[] = [];
  for (const word of wordsOf(text)) {
    let own = knownWords.get(word);
    if (!own) {
      own = termsOfWord(word);
      knownWords.set(word, own);
    }
    for (const term of own) terms.push(term);
  }
  return terms;
}

/** The start of a text, without the addresses of its links. */
function plain(text: string, length: number): string {
  return text
    .slice(0, length * 2)
    .replace(/https?:\/\/[^\s)]+/g, "")
    .slice(0, length);
}

/** A sentence that many tools repeat, as about scopes or rate limits, says nothing of any of them. */
function ownSentences(texts: readonly string[]): string[] {
  const sentences = texts.map((text) => plain(text, BODY_CHARS).split(/\.\s+|\.$|\n+/));
  const repeats = new Map<string, number>();
  for (const sentence of sentences.flat()) repeats.set(sentence, (repeats.get(sentence) ?? 0) + 1);
  return sentences.map((own) => own.filter((sentence) => (repeats.get(sentence) ?? 0) <= MOST_REPEATS).join(" "));
}

/** Neighbours are terms too, so that "pull request" is more than its words. */
function termsWithPairs(text: string): string[] {
  const stems = contentStems(text);
  return [...termsOf(text), ...stems.slice(1).map((stem, index) => `${stems[index]} ${stem}`)];
}
