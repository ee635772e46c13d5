import type { Hop } from "../../graph/hops.ts";
import type { CorpusFile } from "../../search/corpus.ts";
import type { Matches } from "../../search/matches.ts";
import type { Bridges } from "./bridges.ts";
import type { Shape } from "./shape.ts";

/** A question, and how the code matches it. */
export interface Asked {
  text: string;
  shape: Shape;
  /** Whether the caller guessed terms. Without them the words are less to be trusted. */
  isGuided: boolean;
  /** The guesses as they were written, and the terms of those of several words. */
  guesses: readonly string[];
  names: readonly string[];
  /** By passage: how surely it is part of a function that a guess names. */
  guessed: ReadonlyMap<number, number>;
  matches: Matches;
  /** For "another like X": how the code matches X alone. */
  model?: Matches;
  /** By passage, from 0 to 1. */
  nearness: ReadonlyMap<number, number>;
  /** Only without guesses. */
  bridges?: Bridges;
  /** By file, from 0 to 1. */
  churn(file: number): number;
  /** A folder or file to look at first. */
  focus?: string;
}

/** A passage, and what speaks for it. All measures run from 0 to 1. */
export interface Spot {
  file: CorpusFile;
  passage: number;
  first: number;
  last: number;
  /** As a share of the likeliest spot's. */
  chance: number;
  /** What its own words and its file say, as a logarithm of the odds. */
  wordScore: number;
  /** How many likelier spots hold the same words. */
  crowding: number;
  /** How likely the code is that runs before it, and after it. */
  upstream: number;
  downstream: number;
  /** The passages of its function, itself among them. A long function is read in pieces, which share this list. */
  pieces: Spot[];
  /** Less likely passages with nearly the same lines. */
  copies: Spot[];
  leaving: Link[];
  entering: Link[];
}

export interface Link extends Hop {
  source: Spot;
  target: Spot;
}

/** How much a link tells: less where its end is one of many. */
export function strengthOf({ rivals }: Hop): number {
  return 1 / Math.sqrt(1 + (rivals - 1) / 2);
}
