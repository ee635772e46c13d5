// The lines that make one link of a system.
import type { Use } from "../../../api/knowledge.ts";
import type { LinkPart } from "../../../api/system.ts";
import { distinct, groupBy } from "../../../base/collections.ts";
import { LoregateError } from "../../../base/errors.ts";
import { targetOf } from "../../../graph/catalog.ts";
import { edgesInto, type Message } from "../../../graph/dependencies.ts";
import { compareText, type GraphNode, placeOf } from "../../../graph/model.ts";
import type { Reading } from "../../../graph/reading.ts";
import { byImportance, type Relation, relationsOf, siteOf } from "../../../graph/relations.ts";
import { serviceOf, serviceTies } from "../../../graph/services.ts";
import { sourceLines } from "../../../graph/source.ts";
import { copiesOf, groupOperations, operationTarget } from "../../../graph/targets/operations.ts";
import { tiesIn } from "../../../indexer/update/link-services.ts";
import type { Tie } from "../../../wiring/join/ties.ts";
import { lineAsUse } from "../mentions.ts";
import { useOf } from "../symbol.ts";
import { linksOfSystem, type Touch } from "./links.ts";
import { endsOf, openedRepository } from "./system.ts";

const COMMENT = /^\s*(#|\/\/|\*)/;

const placeOfUse = ({ path, line }: Use) => placeOf(path, line);

export function linkLines(reading: Reading, asked: string | undefined, from: string, to: string): LinkPart[] {
  const { catalog } = reading;
  const { calls, bundles } = linksOfSystem(catalog, openedRepository(catalog, asked));
  const isWanted = (ends: { from: string; to: string }) => ends.from === from && ends.to === to;
  const call = calls.find(isWanted);
  if (call) {
    const requests = requestsOf(reading, call.messages);
    const shown = new Set(requests.flatMap(({ uses }) => uses.map(placeOfUse)));
    const uses = addressesOf(reading, call.messages).filter((use) => !shown.has(placeOfUse(use)));
    return uses.length > 0 ? [...requests, { kind: "address", name: "Its address", uses }] : requests;
  }
  const touches = bundles.flatMap((bundle) => bundle.touches.filter((touch) => isWanted(endsOf(bundle, touch))));
  if (touches.length > 0) return touchLines(reading, touches);
  throw new LoregateError(
    "not_found",
    "The code makes no such link.",
    "It may have changed since. Choose one on the map.",
  );
}

function certainEdgesInto(reading: Reading, nodes: readonly GraphNode[]): Relation[] {
  const edges = edgesInto(reading.catalog, nodes).filter(({ possible }) => !possible);
  return relationsOf(reading.catalog, edges).sort(byImportance);
}

function usesOf(reading: Reading, relations: readonly Relation[]) {
  return distinct(relations, siteOf).map((relation) => useOf(reading, { ...relation, direction: "in", depth: 1 }));
}

function requestsOf(reading: Reading, messages: readonly Message[]): LinkPart[] {
  const { catalog } = reading;
  const byOperation = [...groupBy(messages, ([, , via]) => via)].sort(([a], [b]) => compareText(a, b));
  return byOperation.flatMap(([name, own]) =>
    // Several services may each have a route of this name.
    groupOperations(catalog, catalog.operations([name])).flatMap(([operation]) => {
      if (!operation) return [];
      const edges = certainEdgesInto(reading, copiesOf(catalog, operation));
      const written = (kind: string, side: 0 | 1) =>
        edges.filter((edge) => edge.kind === kind && own.some((message) => message[side].id === edge.source.file.id));
      const requests = written("invokes", 0);
      const handlers = written("handles", 1);
      if (requests.length === 0 || handlers.length === 0) return [];
      const uses = [...usesOf(reading, requests), ...usesOf(reading, handlers)];
      return { kind: "operation", name, target: operationTarget(catalog, operation), uses };
    }),
  );
}

function addressesOf(reading: Reading, messages: readonly Message[]): Use[] {
  const { catalog } = reading;
  const tied = messages.filter(([, , via]) => via === "");
  const isMeant = (from: string, to: string) =>
    tied.some(([user, used]) => serviceOf(catalog, user.path) === from && serviceOf(catalog, used.path) === to);
  const paths = new Set(serviceTies(catalog).flatMap(([path, from, to]) => (isMeant(from, to) ? path : [])));
  const uses = catalog.filesAt(paths).flatMap((file) =>
    tiesIn(catalog, file.path)
      .filter(({ from, to }) => isMeant(from, to))
      .map((tie) => lineOfTie(sourceLines(reading, file), tie))
      .map((line) => lineAsUse(reading, file, line, "")),
  );
  return distinct(uses, placeOfUse);
}

/**
 * The index keeps a tie's word, not its line. That is the first to spell it, if possible as an address does; in a file
 * about several services, the first below its owner's name.
 */
function lineOfTie(lines: readonly string[], { spelt, owner }: Tie): number {
  const holding = (pattern: string) => {
    const expression = new RegExp(pattern, "i");
    return lines.flatMap((text, index) =>
      expression.test(text) && !COMMENT.test(text) ? { text, line: index + 1 } : [],
    );
  };
  const whole = (word: string) => `(?<![\\w-])${word.replace(/\W/g, "\\W+")}(?![\\w-])`;
  const headings = owner ? holding(`${whole(owner)}\\W*$`) : [];
  const heading = headings.sort((a, b) => a.text.search(/\S/) - b.text.search(/\S/))[0]?.line;
  const word = whole(spelt);
  const found = [`(//|@)${word}|${word}:[\\d$]`, word].flatMap(holding).find(({ line }) => line > (heading ?? 0));
  return found?.line ?? heading ?? 1;
}

function touchLines(reading: Reading, touches: readonly Touch[]): LinkPart[] {
  const parts = [...groupBy(touches, ({ thing }) => thing.id).values()].map((own) => {
    const { thing, does } = own[0] as Touch;
    const copies = own.map(({ copy }) => copy);
    const edges = certainEdgesInto(reading, copies).filter(({ kind }) => does === "stores" || kind === does);
    const inOrder = edges.sort((a, b) => Number(a.kind === "reads") - Number(b.kind === "reads"));
    return { kind: thing.kind, name: thing.name, target: targetOf(thing), uses: usesOf(reading, inOrder) };
  });
  return parts.sort((a, b) => compareText(a.name, b.name));
}
