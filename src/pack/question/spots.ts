// How likely each passage is to hold a part of the answer. Words give a first estimate. Then, a few times over, the
// likeliest passages have their hops looked up and pass some of their likelihood along them: code that joins two good
// hits needs no word of its own.
import { hopsAround, type Site } from "../../graph/hops.ts";
import { compareText } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { FILE_KEY } from "../../languages/facts.ts";
import { relative, type Signals, scoreOf } from "../../search/signals.ts";
import { topIndexes } from "../../search/top.ts";
import { markCrowding } from "./crowding.ts";
import { type Asked, type Spot, strengthOf } from "./spot.ts";
import { graphSignals, standingFor, wordSignals } from "./spot-signals.ts";

const BY_WORDS = 300;
const BY_MODEL = 100;
const BY_BRIDGE = 60;
/** How many of the likeliest spots have their hops looked up, in each round. */
const FOLLOWED = [30, 20, 15, 15];
const MAX_PIECES = 24;
/** What is left of a likelihood after one more hop, how many hops it is carried, and the least that is. */
const PER_HOP = 0.8;
const REACH = 5;
const WORTH_CARRYING = 0.02;
const KEPT = 70;
const RARE_NAME_PASSAGES = 8;
/** The constants and settings of so many are kept too, however unlikely their passages. */
const LENDING = 12;

/** The likeliest spots, best first. */
export function spotsFor(reading: Reading, asked: Asked): Spot[] {
  const field = new Field(reading, asked);
  for (const passage of shortlist(asked)) field.spotAt(passage);
  const spelling = spellingRareNames(asked).map((passage) => field.spotAt(passage));
  const signals = graphSignals(asked);
  let ranked = rank(field.spots, ({ wordScore }) => wordScore);
  markCrowding(ranked, asked.matches);
  const followed = new Set<Spot>();
  for (const count of FOLLOWED) {
    const leading = ranked.filter((spot) => !followed.has(spot)).slice(0, count);
    const fresh = [...new Set(leading.flatMap(({ pieces }) => pieces))].filter((spot) => !followed.has(spot));
    for (const spot of fresh) followed.add(spot);
    field.link(fresh);
    const { spots } = field;
    carry(spots, "upstream");
    carry(spots, "downstream");
    ranked = rank(spots, (spot) => scoreOf(spot, signals));
  }
  const used = ranked
    .slice(0, LENDING)
    .flatMap(({ leaving }) => leaving.flatMap(({ kind, target }) => (kind === "use" ? target : [])));
  const kept = new Set([...used, ...spelling]);
  return ranked.filter((spot, index) => index < KEPT || kept.has(spot));
}

/** The passages, tests aside, that hold a guessed name which few hold. */
function spellingRareNames({ names, matches: { holders, corpus } }: Asked): number[] {
  return names.flatMap((name) => {
    const passages = holders.get(name)?.filter((passage) => corpus.fileAt(passage).role !== "test") ?? [];
    return passages.length > RARE_NAME_PASSAGES ? [] : passages;
  });
}

function shortlist(asked: Asked): number[] {
  const { matches, model, nearness, bridges } = asked;
  const { text, corpus } = matches;
  const share = relative(text);
  const inFile = relative(matches.fileText);
  const standing = standingFor(asked);
  const standings = corpus.files.map((file) => matches.fileText[file.index] && standing(file));
  const rough = text.map((score, passage) => {
    const file = corpus.fileOf[passage] as number;
    return score && (share(passage) + inFile(file) / 2) * (standings[file] ?? 0);
  });
  return [
    ...topIndexes(rough, BY_WORDS),
    ...(model ? topIndexes(model.text, BY_MODEL) : []),
    ...(bridges ? [bridges.byCode, bridges.byProse].flatMap((scores) => topIndexes(scores, BY_BRIDGE)) : []),
    ...asked.guessed.keys(),
    ...nearness.keys(),
  ];
}

/** Sets each chance, and gives the best first. */
function rank(spots: Spot[], score: (spot: Spot) => number): Spot[] {
  const scores = spots.map(score);
  const best = scores.reduce((one, other) => Math.max(one, other), -Infinity);
  for (const [index, spot] of spots.entries()) spot.chance = Math.exp((scores[index] as number) - best);
  return spots.sort((a, b) => b.chance - a.chance || compareText(a.file.path, b.file.path) || a.first - b.first);
}

/** Carries each likelihood along calls and messages. It never comes back to the function that it started from. */
function carry(spots: readonly Spot[], side: "upstream" | "downstream"): void {
  const links = side === "upstream" ? "leaving" : "entering";
  const end = side === "upstream" ? "target" : "source";
  for (const spot of spots) spot[side] = 0;
  let front = spots
    .filter(({ chance }) => chance > WORTH_CARRYING)
    .map((spot) => ({ spot, origin: spot, amount: Math.sqrt(spot.chance) }));
  for (let step = 0; step < REACH; step++) {
    const next = new Map<Spot, (typeof front)[number]>();
    for (const { spot, origin, amount } of front.sort((a, b) => b.amount - a.amount)) {
      for (const link of spot[links]) {
        const passed = link.kind === "use" ? 0 : amount * PER_HOP * Math.sqrt(strengthOf(link));
        for (const piece of link[end].pieces) {
          if (passed <= piece[side] || piece.pieces === origin.pieces) continue;
          piece[side] = passed;
          next.set(piece, { spot: piece, origin, amount: passed });
        }
      }
    }
    front = [...next.values()];
  }
}

/** The passages under consideration, and the links between them. */
class Field {
  readonly #spots = new Map<number, Spot>();
  readonly #linked = new Set<string>();
  readonly #signals: Signals<Spot>;

  constructor(
    private readonly reading: Reading,
    private readonly asked: Asked,
  ) {
    this.#signals = wordSignals(asked);
  }

  get spots(): Spot[] {
    return [...this.#spots.values()];
  }

  spotAt(passage: number): Spot {
    if (!this.#spots.has(passage)) this.#addPieces(passage);
    return this.#spots.get(passage) as Spot;
  }

  link(spots: readonly Spot[]): void {
    const ranges = spots.map(({ file, first, last }) => ({ fileId: file.id, first, last }));
    for (const { from, to, kind, via, rivals } of hopsAround(this.reading.catalog, ranges)) {
      const key = `${from.fileId} ${from.line} ${to.fileId} ${to.line} ${kind}`;
      if (this.#linked.has(key)) continue;
      this.#linked.add(key);
      const source = this.#spotOn(from);
      const target = source && this.#spotOn(to);
      if (!source || !target) continue;
      const link = { from, to, kind, via, rivals, source, target };
      source.leaving.push(link);
      target.entering.push(link);
    }
  }

  /** A definition of very many pieces is taken in groups. */
  #addPieces(passage: number): void {
    const { corpus } = this.asked.matches;
    const file = corpus.fileAt(passage);
    const owner = corpus.ownerKey(passage);
    const isPiece = (other: number) =>
      owner !== FILE_KEY && corpus.fileOf[other] === file.index && corpus.ownerKey(other) === owner;
    let start = passage;
    while (isPiece(start - 1)) start--;
    start = passage - ((passage - start) % MAX_PIECES);
    const pieces: Spot[] = [];
    for (let next = start; next <= passage || (isPiece(next) && pieces.length < MAX_PIECES); next++) {
      const spot: Spot = {
        file,
        passage: next,
        first: corpus.firstLine(next),
        last: corpus.lastLine(next),
        chance: 0,
        wordScore: 0,
        crowding: 1,
        upstream: 0,
        downstream: 0,
        pieces,
        copies: [],
        leaving: [],
        entering: [],
      };
      spot.wordScore = scoreOf(spot, this.#signals);
      pieces.push(spot);
      this.#spots.set(next, spot);
    }
  }

  /** A hop may lead out of the repositories whose words count, but only into code that the caller may see. */
  #spotOn({ fileId, line }: Site): Spot | undefined {
    const { corpus } = this.asked.matches;
    const file = corpus.fileById(fileId);
    const isOpen = file?.source === "code" && file.passages > 0 && this.reading.catalog.isVisible(file.path);
    return isOpen ? this.spotAt(corpus.passageAt(file, line)) : undefined;
  }
}
