// How likely each passage is to hold a part of the answer. Words give a first estimate. Then, a few times over, each
// likely passage lends some of its likelihood along its hops: code that two good hits are joined by needs no word.
import { type Hop, hopsAround, type Site } from "../../graph/hops.ts";
import { compareText, repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import type { Corpus, CorpusFile } from "../../search/corpus.ts";
import { IS_PREAMBLE, IS_TEST } from "../../search/layout.ts";
import type { Matches } from "../../search/matches.ts";
import { relative, type Signals, scoreOf } from "../../search/signals.ts";
import { currency, roleWeights } from "../../search/standing.ts";
import { topIndexes } from "../../search/top.ts";
import type { Shape } from "./shape.ts";

/** A passage, and what speaks for it. */
export interface Spot {
  file: CorpusFile;
  passage: number;
  first: number;
  last: number;
  /** From 0 to 1, as a share of the likeliest spot's. */
  chance: number;
  /** What the last round's neighbours lend, from 0 to 1. */
  lent: Record<"calledBy" | "calls" | "usedBy" | "uses" | "message", number>;
  leaving: Link[];
  entering: Link[];
}

export interface Link extends Hop {
  source: Spot;
  target: Spot;
}

/** A question, and how the code matches it. */
export interface Asked {
  text: string;
  shape: Shape;
  matches: Matches;
  /** For "another like X": how the code matches X alone. */
  model?: Matches;
  /** By passage, from 0 to 1. */
  nearness: ReadonlyMap<number, number>;
  /** A folder or file to look at first. */
  focus?: string;
}

type Share = (index: number) => number;

interface Candidate extends Spot {
  of: Record<"text" | "covered" | "name" | "rarest" | "fileText" | "title" | "path" | "model" | "near", Share>;
  shape: Shape;
  standing: number;
  isPreamble: boolean;
}

const isFlow = ({ shape }: Candidate) => Number(shape === "flow");
const isLike = ({ shape }: Candidate) => Number(shape === "like");
const STYLE_SHEET = /\.(css|scss|sass|less|styl|pcss|svg)$/;

/** The weights add up to a logarithm of the odds. */
export const WORD_SIGNALS: Signals<Candidate> = {
  text: { weight: 3.1, measure: (spot) => spot.of.text(spot.passage) },
  coverage: { weight: 1.1, measure: (spot) => spot.of.covered(spot.passage) },
  definedNames: { weight: 0.7, measure: (spot) => spot.of.name(spot.passage) },
  rarestWord: { weight: 0, measure: (spot) => spot.of.rarest(spot.passage) },
  fileText: { weight: 1.6, measure: (spot) => spot.of.fileText(spot.file.index) },
  fileName: { weight: 1, measure: (spot) => spot.of.title(spot.file.index) },
  path: { weight: 0.1, measure: (spot) => spot.of.path(spot.file.index) },
  model: { weight: 2.8, measure: (spot) => spot.of.model(spot.passage) },
  modelsOwnFile: { weight: -1, measure: (spot) => isLike(spot) * spot.of.title(spot.file.index) },
  likeText: { weight: -1.1, measure: (spot) => isLike(spot) * spot.of.text(spot.passage) },
  vector: { weight: 0, measure: (spot) => spot.of.near(spot.passage) },
  length: { weight: 1.5, measure: ({ first, last }) => Math.min(1, Math.log2(last - first + 1) / 6) },
  aside: { weight: -7, measure: (spot) => 1 - spot.standing },
  preamble: { weight: -0.9, measure: (spot) => Number(spot.isPreamble) },
};

export const GRAPH_SIGNALS: Signals<Candidate> = {
  words: { weight: 7.9, measure: (spot) => scoreOf(spot, WORD_SIGNALS) / 8 },
  calledBy: { weight: 1.1, measure: ({ lent }) => lent.calledBy },
  calls: { weight: 1.5, measure: ({ lent }) => lent.calls },
  usedBy: { weight: 0.7, measure: ({ lent }) => lent.usedBy },
  uses: { weight: 1.3, measure: ({ lent }) => lent.uses },
  message: { weight: 2.4, measure: ({ lent }) => lent.message },
  flowMessage: { weight: 0, measure: (spot) => isFlow(spot) * spot.lent.message },
  flowCall: { weight: 0.4, measure: (spot) => isFlow(spot) * Math.max(spot.lent.calledBy, spot.lent.calls) },
  between: {
    weight: -1,
    measure: ({ lent }) => Math.sqrt(Math.max(lent.calledBy, lent.message) * Math.max(lent.calls, lent.message)),
  },
};

const BY_WORDS = 300;
/** How many of the likeliest spots have their hops looked up, in each round. */
const FOLLOWED = [40, 25, 15];
const KEPT = 120;
const OTHER_REPOSITORY = 0.75;

/** The likeliest spots, best first. */
export function spotsFor(reading: Reading, asked: Asked): Spot[] {
  const field = new Field(reading, asked);
  const { text, name, corpus, fileText } = asked.matches;
  const [share, inFile] = [relative(text), relative(fileText)];
  const rough = text.map((score, passage) => {
    const file = corpus.fileAt(passage);
    return (
      score && (share(passage) + inFile(file.index) / 2 + Math.sign(name[passage] ?? 0) / 10) * field.standing(file)
    );
  });
  const ofModel = asked.model ? topIndexes(asked.model.text, BY_WORDS / 3) : [];
  for (const passage of [...topIndexes(rough, BY_WORDS), ...ofModel, ...asked.nearness.keys()]) field.spotAt(passage);

  let ranked = field.ranked(WORD_SIGNALS);
  const followed = new Set<Spot>();
  for (const count of FOLLOWED) {
    const fresh = ranked.filter((spot) => !followed.has(spot)).slice(0, count);
    for (const spot of fresh) followed.add(spot);
    field.link(fresh);
    for (const spot of field.spots) spot.lent = lentTo(spot);
    ranked = field.ranked(GRAPH_SIGNALS);
  }
  return ranked.slice(0, KEPT);
}

/** How much a link tells: less where its end is one of many. */
export function strengthOf({ rivals }: Hop): number {
  return 1 / Math.sqrt(1 + (rivals - 1) / 2);
}

function lentTo({ entering, leaving }: Spot): Spot["lent"] {
  const from = (links: Link[], end: "source" | "target", kind: Hop["kind"]) => {
    const lenders = new Map<Spot, number>();
    for (const link of links) {
      if (link.kind !== kind || link.source === link.target) continue;
      lenders.set(link[end], Math.max(lenders.get(link[end]) ?? 0, strengthOf(link) * link[end].chance ** 0.5));
    }
    const [best = 0, second = 0] = [...lenders.values()].sort((a, b) => b - a);
    return 1 - (1 - best) * (1 - second / 2);
  };
  return {
    calledBy: from(entering, "source", "call"),
    calls: from(leaving, "target", "call"),
    usedBy: from(entering, "source", "use"),
    uses: from(leaving, "target", "use"),
    message: 1 - (1 - from(entering, "source", "message")) * (1 - from(leaving, "target", "message")),
  };
}

/** The passages under consideration, and the links between them. */
class Field {
  readonly #spots = new Map<number, Candidate>();
  readonly #linked = new Set<string>();
  readonly #corpus: Corpus;
  readonly #of: Candidate["of"];
  readonly #roles: ReturnType<typeof roleWeights>;

  constructor(
    private readonly reading: Reading,
    private readonly asked: Asked,
  ) {
    const { matches, model, nearness } = asked;
    this.#corpus = matches.corpus;
    this.#roles = roleWeights(asked.text);
    this.#of = {
      text: relative(matches.text),
      covered: relative(matches.covered),
      name: relative(matches.name),
      rarest: relative(matches.rarest),
      fileText: relative(matches.fileText),
      title: relative(matches.title),
      path: relative(matches.path),
      model: model ? relative(model.covered) : () => 0,
      near: (passage) => nearness.get(passage) ?? 0,
    };
  }

  get spots(): Candidate[] {
    return [...this.#spots.values()];
  }

  standing(file: CorpusFile): number {
    const { project } = this.reading;
    const { focus } = this.asked;
    const isElsewhere = focus ? !`${file.path}/`.startsWith(`${focus}/`) : project && repoNameOf(file.path) !== project;
    const role = STYLE_SHEET.test(file.path) ? this.#roles.test : this.#roles[file.role];
    // Configuration decides as much as code does.
    return (
      (file.role === "data" && !STYLE_SHEET.test(file.path) ? (1 + role) / 2 : role) *
      currency(file) *
      (isElsewhere ? OTHER_REPOSITORY : 1)
    );
  }

  spotAt(passage: number): Candidate {
    const corpus = this.#corpus;
    const file = corpus.fileAt(passage);
    const spot = this.#spots.get(passage) ?? {
      file,
      passage,
      first: corpus.firstLine(passage),
      last: corpus.lastLine(passage),
      chance: 0,
      lent: { calledBy: 0, calls: 0, usedBy: 0, uses: 0, message: 0 },
      leaving: [],
      entering: [],
      of: this.#of,
      shape: this.asked.shape,
      standing: this.standing(file) * (corpus.has(passage, IS_TEST) ? this.#roles.test : 1),
      isPreamble: corpus.has(passage, IS_PREAMBLE),
    };
    this.#spots.set(passage, spot);
    return spot;
  }

  link(spots: readonly Spot[]): void {
    const ranges = spots.map(({ file, first, last }) => ({ fileId: file.id, first, last }));
    for (const hop of hopsAround(this.reading.catalog, ranges)) {
      const key = `${hop.from.fileId} ${hop.from.line} ${hop.to.fileId} ${hop.to.line} ${hop.kind}`;
      const [source, target] = [this.#spotOn(hop.from), this.#spotOn(hop.to)];
      if (!source || !target || this.#linked.has(key)) continue;
      this.#linked.add(key);
      const link = { ...hop, source, target };
      source.leaving.push(link);
      target.entering.push(link);
    }
  }

  ranked(signals: Signals<Candidate>): Candidate[] {
    const { spots } = this;
    const scores = spots.map((spot) => scoreOf(spot, signals));
    const best = Math.max(...scores);
    for (const [index, spot] of spots.entries()) spot.chance = Math.exp((scores[index] as number) - best);
    return spots.sort((a, b) => b.chance - a.chance || compareText(a.file.path, b.file.path) || a.first - b.first);
  }

  #spotOn({ fileId, line }: Site): Candidate | undefined {
    const file = this.#corpus.fileById(fileId);
    const isOpen = this.asked.matches.includes(file) && file.passages > 0;
    return isOpen ? this.spotAt(this.#corpus.passageAt(file, line)) : undefined;
  }
}
