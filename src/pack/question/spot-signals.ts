// What speaks for a passage. The weights of a table add up to a logarithm of the odds; docs/search.md says how they
// were found.
import type { CorpusFile } from "../../search/corpus.ts";
import { IS_PREAMBLE, IS_TEST } from "../../search/layout.ts";
import { relative, type Signals } from "../../search/signals.ts";
import { currency, roleWeights } from "../../search/standing.ts";
import { type Asked, type Link, type Spot, strengthOf } from "./spot.ts";

const STYLE_SHEET = /\.(css|scss|sass|less|styl|pcss|svg)$/;
const SCREEN = /\.(html?|vue|svelte|astro|erb|[jt]sx|twig|hbs|razor|cshtml|blade\.php)$/;
const MIGRATION = /migrat(e|ions?)\b/i;
const OUT_OF_FOCUS = 0.7;
const LONGEST_PASSAGE = 64;
/** Brings the score of the words to about 1. */
const WORD_SCALE = 8;

/** From 0 to 1: what a file counts for before any word is looked at. */
export function standingFor({ text, focus }: Asked): (file: CorpusFile) => number {
  const roles = roleWeights(text);
  return (file) => {
    // Configuration decides as much as code does, so it loses only half as much as it does in a search.
    const own = file.role === "data" ? (1 + roles.data) / 2 : roles[file.role];
    const isOutside = focus !== undefined && !`${file.path}/`.startsWith(`${focus}/`);
    return (STYLE_SHEET.test(file.path) ? roles.vendored : own) * currency(file) * (isOutside ? OUT_OF_FOCUS : 1);
  };
}

export function wordSignals(asked: Asked): Signals<Spot> {
  const { matches, model, nearness, churn, guessed } = asked;
  const { corpus } = matches;
  const text = relative(matches.text);
  const covered = relative(matches.covered);
  const names = relative(matches.name);
  const fileText = relative(matches.fileText);
  const title = relative(matches.title);
  const ofModel = model ? relative(model.covered) : () => 0;
  const spelt = amongFew(asked.names.map((name) => matches.holders.get(name) ?? []));
  const standing = standingFor(asked);
  const like = Number(asked.shape === "like");
  const asksOfMigrations = MIGRATION.test(asked.text);
  return {
    text: { weight: 3.8, measure: ({ passage }) => text(passage) },
    guidedText: { weight: 1.3, measure: ({ passage }) => Number(asked.isGuided) * text(passage) },
    coverage: { weight: 0.5, measure: ({ passage }) => covered(passage) },
    definedNames: { weight: 0.4, measure: ({ passage }) => names(passage) },
    guessedFunction: { weight: 1.1, measure: ({ passage }) => guessed.get(passage) ?? 0 },
    spellsGuess: { weight: 0.5, measure: ({ passage }) => spelt.get(passage) ?? 0 },
    fileText: { weight: 0.9, measure: ({ file }) => fileText(file.index) },
    fileName: { weight: 0.9, measure: ({ file }) => title(file.index) },
    // Where the caller has guessed the words, vectors only blur them.
    vector: { weight: 0.5, measure: ({ passage }) => Number(!asked.isGuided) * (nearness.get(passage) ?? 0) },
    oftenChanged: { weight: 1.4, measure: ({ file }) => churn(file.index) },
    length: {
      weight: 2.1,
      measure: ({ first, last }) => Math.min(1, Math.log(last - first + 1) / Math.log(LONGEST_PASSAGE)),
    },
    // To add another like X, the places that register X matter more than X's own files.
    model: { weight: 3.3, measure: ({ passage }) => ofModel(passage) },
    likeText: { weight: -1.2, measure: ({ passage }) => like * text(passage) },
    likeFileName: { weight: -1, measure: ({ file }) => like * title(file.index) },
    // These hold the words of users and of the past, and seldom decide anything.
    screen: { weight: -2.7, measure: ({ file }) => (1 - like) * Number(SCREEN.test(file.path)) },
    data: { weight: -1, measure: ({ file }) => Number(file.role === "data") },
    migration: { weight: -4.6, measure: ({ file }) => Number(!asksOfMigrations && MIGRATION.test(file.path)) },
    preamble: { weight: -1.8, measure: ({ passage }) => Number(corpus.has(passage, IS_PREAMBLE)) },
    aside: {
      weight: -9.7,
      measure: ({ file, passage }) => 1 - standing(file) / (corpus.has(passage, IS_TEST) ? 2 : 1),
    },
  };
}

/** By passage: how few others share the shortest of these lists with it. */
function amongFew(lists: readonly (readonly number[])[]): Map<number, number> {
  const longestFirst = lists.toSorted((a, b) => b.length - a.length);
  return new Map(longestFirst.flatMap((list) => list.map((passage) => [passage, 1 / Math.sqrt(list.length)] as const)));
}

export function graphSignals({ shape, isGuided }: Asked): Signals<Spot> {
  const flow = Number(shape === "flow");
  const plain = Number(shape !== "like");
  return {
    words: { weight: 6.6, measure: ({ wordScore }) => wordScore / WORD_SCALE },
    crowding: { weight: -1.1, measure: ({ crowding }) => Number(isGuided) * crowding },
    sameFunction: {
      weight: 0.7,
      measure: (spot) => Math.max(0, ...spot.pieces.map((piece) => (piece === spot ? 0 : Math.sqrt(piece.chance)))),
    },
    upstream: { weight: 2.2, measure: ({ upstream }) => upstream },
    downstream: { weight: 1.4, measure: ({ downstream }) => downstream },
    usedBy: { weight: 0.5, measure: ({ entering }) => plain * lentBy(entering, "source") },
    uses: { weight: 1.4, measure: ({ leaving }) => plain * lentBy(leaving, "target") },
    // The hops of a flow need no word, least of all those between services.
    flowWords: { weight: -1.4, measure: ({ wordScore }) => (flow * wordScore) / WORD_SCALE },
    flowCrosses: { weight: 0.6, measure: (spot) => flow * crossing(spot) },
  };
}

/** From the two likeliest spots that use its constants and fields, or whose it uses. */
function lentBy(links: readonly Link[], end: "source" | "target"): number {
  const lenders = new Map<Spot, number>();
  for (const link of links) {
    if (link.kind !== "use" || link.source === link.target) continue;
    lenders.set(link[end], Math.max(lenders.get(link[end]) ?? 0, strengthOf(link) * Math.sqrt(link[end].chance)));
  }
  const [best = 0, second = 0] = [...lenders.values()].sort((a, b) => b - a);
  return 1 - (1 - best) * (1 - second / 2);
}

function crossing({ leaving, entering, upstream, downstream }: Spot): number {
  const isMessage = ({ kind }: Link) => kind === "message";
  return leaving.some(isMessage) || entering.some(isMessage) ? Math.sqrt(Math.max(upstream, downstream)) : 0;
}
