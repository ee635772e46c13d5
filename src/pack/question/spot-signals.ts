// What speaks for a passage. The weights of a table add up to a logarithm of the odds; docs/search.md says how they
// were found.
import { FILE_KEY } from "../../languages/facts.ts";
import type { CorpusFile } from "../../search/corpus.ts";
import { IS_PREAMBLE, IS_TEST } from "../../search/layout.ts";
import { relative, type Signals } from "../../search/signals.ts";
import { currency, roleWeights } from "../../search/standing.ts";
import { type Asked, type Link, type Spot, strengthOf } from "./spot.ts";

export const STYLE_SHEET = /\.(css|scss|sass|less|styl|pcss|svg)$/;
const SCREEN = /\.(html?|vue|svelte|astro|erb|[jt]sx|twig|hbs|razor|cshtml|blade\.php)$/;
const TRANSLATION = /\/(locales?|langs?|i18n|l10n|translations?)\/([\w.-]+[._])?[a-z]{2}([-_]\w{2,4})?[./]/i;
const ABOUT_LANGUAGES = /\b(translat|locali[sz]|locales?\b|languages?\b|i18n)/i;
const MIGRATION = /migrat(e|ions?)\b/i;
const OUT_OF_FOCUS = 0.55;
const LONGEST_PASSAGE = 64;
/** In passages. */
const LONGEST_FILE = 150;
/** Brings the score of the words to about 1. */
const WORD_SCALE = 8;

/** From 0 to 1: what a file counts for before any word is looked at. */
export function standingFor({ text, focus }: Asked): (file: CorpusFile) => number {
  const roles = roleWeights(text);
  const asksOfLanguages = ABOUT_LANGUAGES.test(text);
  const onlyPresents = (path: string) => STYLE_SHEET.test(path) || (!asksOfLanguages && TRANSLATION.test(path));
  return (file) => {
    // Configuration decides as much as code does, so it loses only half as much as it does in a search.
    const own = file.role === "data" ? (1 + roles.data) / 2 : roles[file.role];
    const isOutside = focus !== undefined && !`${file.path}/`.startsWith(`${focus}/`);
    return (onlyPresents(file.path) ? roles.vendored : own) * currency(file) * (isOutside ? OUT_OF_FOCUS : 1);
  };
}

export function wordSignals(asked: Asked): Signals<Spot> {
  const { matches, model, nearness, bridges, churn, guessed } = asked;
  const { corpus } = matches;
  const text = relative(matches.text);
  const rarest = relative(matches.rarest);
  const fileNames = relative(matches.fileNames);
  const path = relative(matches.path);
  const ofModel = model ? relative(model.covered) : () => 0;
  const modelTitle = model ? relative(model.title) : () => 0;
  const bridged = (scores?: Float32Array) => (scores ? relative(scores) : () => 0);
  const byCode = bridged(bridges?.byCode);
  const byProse = bridged(bridges?.byProse);
  const byCommits = bridged(bridges?.byCommits);
  const spelling = new Set(asked.names.flatMap((name) => matches.holders.get(name) ?? []));
  const standing = standingFor(asked);
  const like = Number(asked.shape === "like");
  const asksOfMigrations = MIGRATION.test(asked.text);
  const length = ({ first, last }: Spot) => Math.min(1, Math.log(last - first + 1) / Math.log(LONGEST_PASSAGE));
  return {
    text: { weight: 3.6, measure: ({ passage }) => Math.sqrt(text(passage)) },
    guidedText: { weight: 2.3, measure: ({ passage }) => Number(asked.isGuided) * text(passage) },
    guessedFunction: { weight: 1, measure: ({ passage }) => guessed.get(passage) ?? 0 },
    spellsGuess: { weight: 0.4, measure: ({ passage }) => Number(spelling.has(passage)) },
    // The rarest of a question's own words is mostly an everyday one that code has no use for.
    rarestInFile: { weight: 2.5, measure: ({ file }) => Number(asked.isGuided) * rarest(file.index) },
    bridgeInCode: { weight: 1.3, measure: ({ passage }) => Math.sqrt(byCode(passage)) },
    bridgeInProse: { weight: 1.6, measure: ({ passage }) => Math.sqrt(byProse(passage)) },
    bridgeInCommits: { weight: 1, measure: ({ file }) => byCommits(file.index) },
    longFile: { weight: -1.4, measure: ({ file }) => Math.min(1, Math.log(file.passages) / Math.log(LONGEST_FILE)) },
    namesInFile: { weight: 0.2, measure: ({ file }) => fileNames(file.index) },
    path: { weight: 0.7, measure: ({ file }) => path(file.index) },
    // Where the caller has guessed the words, vectors only blur them.
    vector: { weight: 0.5, measure: ({ passage }) => Number(!asked.isGuided) * (nearness.get(passage) ?? 0) },
    oftenChanged: { weight: 1.7, measure: ({ file }) => churn(file.index) },
    length: { weight: 1.9, measure: length },
    topLevel: { weight: -0.9, measure: ({ passage }) => Number(corpus.ownerKey(passage) === FILE_KEY) },
    // To add another like X, the places that register X matter more than X's own files.
    model: { weight: 3.2, measure: ({ passage }) => ofModel(passage) },
    modelsOwnFile: { weight: -1.6, measure: ({ file }) => modelTitle(file.index) },
    likeLength: { weight: -2.1, measure: (spot) => like * length(spot) },
    // These hold the words of users and of the past, and seldom decide anything.
    screen: { weight: -2.4, measure: ({ file }) => (1 - like) * Number(SCREEN.test(file.path)) },
    migration: { weight: -3.8, measure: ({ file }) => Number(!asksOfMigrations && MIGRATION.test(file.path)) },
    preamble: { weight: -3.6, measure: ({ passage }) => (1 - like) * Number(corpus.has(passage, IS_PREAMBLE)) },
    aside: {
      weight: -8.7,
      measure: ({ file, passage }) => 1 - standing(file) / (corpus.has(passage, IS_TEST) ? 2 : 1),
    },
  };
}

export function graphSignals({ shape, isGuided }: Asked): Signals<Spot> {
  const flow = Number(shape === "flow");
  const plain = Number(shape !== "like");
  return {
    words: { weight: 6.7, measure: ({ wordScore }) => wordScore / WORD_SCALE },
    crowding: { weight: -1.1, measure: ({ crowding }) => Number(isGuided) * crowding },
    sameFunction: {
      weight: 0.5,
      measure: (spot) => Math.max(0, ...spot.pieces.map((piece) => (piece === spot ? 0 : Math.sqrt(piece.chance)))),
    },
    upstream: { weight: 2.1, measure: ({ upstream }) => upstream },
    downstream: { weight: 1.1, measure: ({ downstream }) => downstream },
    usedBy: { weight: 0.3, measure: ({ entering }) => plain * lentBy(entering, "source") },
    uses: { weight: 0.1, measure: ({ leaving }) => plain * lentBy(leaving, "target") },
    // The hops of a flow need no word, least of all those between services.
    flowWords: { weight: -1.1, measure: ({ wordScore }) => (flow * wordScore) / WORD_SCALE },
    flowUses: { weight: 1.2, measure: ({ leaving }) => flow * lentBy(leaving, "target") },
    flowCrosses: { weight: 0.4, measure: (spot) => flow * crossing(spot) },
  };
}

/** From the two likeliest spots that use its constants and fields, or whose it uses. */
function lentBy(links: readonly Link[], end: "source" | "target"): number {
  if (links.length === 0) return 0;
  const lenders = new Map<Spot, number>();
  for (const link of links) {
    if (link.kind !== "use" || link.source.pieces === link.target.pieces) continue;
    lenders.set(link[end], Math.max(lenders.get(link[end]) ?? 0, strengthOf(link) * Math.sqrt(link[end].chance)));
  }
  const [best = 0, second = 0] = [...lenders.values()].sort((a, b) => b - a);
  return 1 - (1 - best) * (1 - second / 2);
}

function crossing({ leaving, entering, upstream, downstream }: Spot): number {
  const isMessage = ({ kind }: Link) => kind === "message";
  return leaving.some(isMessage) || entering.some(isMessage) ? Math.sqrt(Math.max(upstream, downstream)) : 0;
}
