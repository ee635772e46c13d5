// Answers a question with the lines that decide it: passages by words and hops (spots.ts), their lines by what each
// shows (lines.ts), and of those the ones that are worth their tokens (excerpts.ts).

import { repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { pathOfSubject } from "../../graph/targets/resolve.ts";
import { guessedFunctions, guessedNames, withGuesses } from "../../search/guessed-terms.ts";
import { churnOf } from "../../search/history/commits.ts";
import { Matches, REPORT } from "../../search/matches.ts";
import { byRarityInProse, conceptsOf } from "../../search/query.ts";
import { spread } from "../../search/signals.ts";
import { nearestPassages } from "../../search/vectors/nearest.ts";
import { type Plan, type Request, thrift } from "../plan.ts";
import { backgroundOf } from "./background.ts";
import { bridgesFor } from "./bridges.ts";
import { doubtAbout } from "./doubt.ts";
import { type Excerpt, excerptsAt } from "./excerpts.ts";
import { stopsThrough } from "./flow.ts";
import { weighLines } from "./lines.ts";
import { repositoriesFor, withoutRepositories } from "./scope.ts";
import { Sections } from "./sections.ts";
import { modelTermsOf, shapeOf } from "./shape.ts";
import type { Asked } from "./spot.ts";
import { spotsFor } from "./spots.ts";
import { strayItems } from "./strays.ts";

/** The share of the answer that a token has to buy, under the default ceiling. */
const PRICE = 0.00005;
/** A small budget gets what would be quoted at these multiples of the price. */
const DEARER = [12, 4, 1];
/** Weak matches get a shorter answer, so that a wrong one is cheap. */
const WHEN_IN_DOUBT = 1.5;
const CODE = ["code"] as const;

export async function answer(reading: Reading, request: Request, maxTokens: number): Promise<Plan> {
  const asked = await matched(reading, request);
  const spots = spotsFor(reading, asked);
  const doubt = doubtAbout({ ...request, text: asked.text }, asked.matches, spots);
  if (doubt) reading.caveats.note(doubt);
  const lines = weighLines(reading, asked, spots);
  const price = PRICE * (doubt ? WHEN_IN_DOUBT : 1) * thrift(reading, maxTokens);
  const sizes = DEARER.map((factor) => excerptsAt(lines, price * factor, asked.shape === "flow"));
  const fullest = sizes.at(-1) ?? [];
  const stops =
    asked.shape === "flow"
      ? stopsThrough(
          fullest.flatMap((excerpt) => excerpt.lines),
          lines,
        )
      : [];
  const inFlow = new Set(stops.flatMap(({ pieces }) => pieces));
  const beside = (excerpt: Excerpt): Excerpt[] => {
    const rest = excerpt.lines.filter(({ spot }) => !inFlow.has(spot));
    return rest.length > 0 ? [{ ...excerpt, lines: rest }] : [];
  };
  const sections = new Sections(reading, asked);
  const best = fullest[0]?.chance ?? 1;
  const code = fullest.flatMap(({ file, chance }) =>
    sections.ofFile(
      sizes.flatMap((excerpts) => excerpts.filter((excerpt) => excerpt.file.id === file.id).flatMap(beside)),
      (chance / best) ** 0.25,
    ),
  );
  const strays = strayItems(reading, request, lines, fullest);
  const background = await backgroundOf(reading, request, { asked, best: fullest[0], isWeak: doubt !== undefined });
  return {
    items: [...sections.ofFlow(stops, [[], ...sizes], 1.5), ...code, ...strays, ...background],
    files: [...fullest.map(({ file }) => file.path), ...[...inFlow].map(({ file }) => file.path)],
    onward: { tool: "rag_search", arguments: { query: request.text.slice(0, 120), limit: 20 } },
  };
}

async function matched(reading: Reading, { text, terms, subject, isFlow }: Request): Promise<Asked> {
  const focus = subject && pathOfSubject(subject);
  const { catalog } = reading;
  const words = withoutRepositories(reading, text);
  const concepts = withGuesses(catalog, byRarityInProse(conceptsOf(words), words), terms);
  const everywhere = new Matches(catalog, { sources: CODE }, concepts, REPORT);
  const isAlone = catalog.repos.length < 2;
  const scope = isAlone ? undefined : repositoriesFor(reading, focus ? repoNameOf(focus) : text, everywhere);
  const filter = { sources: CODE, scope };
  const matches = isAlone ? everywhere : new Matches(catalog, filter, concepts, REPORT);
  const shape = isFlow ? "flow" : shapeOf(text);
  const named = shape === "like" ? modelTermsOf(text) : undefined;
  const ofModel = named && concepts.filter(({ term }) => named.has(term));
  const model = ofModel && new Matches(catalog, filter, ofModel, { ...REPORT, rarityPower: 2 });
  const nearness = spread(await nearestPassages(reading, matches, words, filter));
  const repos = catalog.repos.filter(({ name }) => scope?.includes(name) ?? true);
  return {
    text: words,
    shape,
    matches,
    model,
    nearness,
    bridges: terms.length > 0 ? undefined : await bridgesFor(reading, concepts, filter, repos),
    focus,
    churn: await churnOf(reading, matches.corpus, repos),
    guesses: terms,
    isGuided: terms.length > 0,
    names: guessedNames(terms),
    guessed: guessedFunctions(catalog, matches, terms),
  };
}
