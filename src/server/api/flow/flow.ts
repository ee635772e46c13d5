import type { FlowHop, FlowView, Named } from "../../../api/system.ts";
import { distinct, groupBy } from "../../../base/collections.ts";
import { LoregateError } from "../../../base/errors.ts";
import { type Catalog, fileNode, targetOf } from "../../../graph/catalog.ts";
import { Caveats } from "../../../graph/caveats.ts";
import { type GraphNode, isThing } from "../../../graph/model.ts";
import { neighborsOf } from "../../../graph/neighbors.ts";
import type { Reading } from "../../../graph/reading.ts";
import { operationTarget } from "../../../graph/targets/operations.ts";
import { isChoice, resolveTarget, type Subject } from "../../../graph/targets/resolve.ts";
import { handlersOf, mainSteps, Trace, type TracedStep } from "../../../graph/trace.ts";
import { shortName } from "../../../wiki/facts/flows.ts";
import { excerptsOf, statementAt } from "../excerpts.ts";
import { nameOf, subjectOf } from "../names.ts";
import { symbolRow } from "../symbol.ts";
import { CALLER, DATABASE, inLanes, type PlacedHop, UNKNOWN } from "./parties.ts";
import { flowAsked } from "./question.ts";

const NOTHING = { parties: [], hops: [], before: [], onward: [], beside: [], candidates: [] };
const MAX_TYPED_CHARS = 600;
/** Several words that are no route and no address of the app. */
const QUESTION = /^(?![A-Za-z]+ +\/\S*$)[^#]*(\s|\p{Script=Han}|\p{Script=Hiragana})[^#]*$/u;

/** `typed` is a route, a screen's file or component, a function, a topic, or else a question. `repo` says where to look. */
export async function flowView(reading: Reading, typed: string, repo?: string): Promise<FlowView> {
  const title = typed.trim();
  if (title.length > MAX_TYPED_CHARS) {
    const hint = "Ask about one action, in a sentence.";
    throw new LoregateError("invalid_arguments", `A question has at most ${MAX_TYPED_CHARS} characters.`, hint);
  }
  const quiet = { ...reading, caveats: new Caveats() };
  const target = repo && !isChoice(resolveTarget(quiet, `${repo}#${title}`)) ? `${repo}#${title}` : title;
  const found = resolveTarget(quiet, target);
  const withNotes = (flow: Partial<FlowView>) => ({
    ...NOTHING,
    title,
    kind: "question",
    ...flow,
    notes: [...reading.caveats.notes],
  });
  if (found.kind === "candidates") return withNotes({ candidates: found.targets });
  const isQuestion = found.kind === "suggestions" && QUESTION.test(title);
  return withNotes(
    await (isQuestion
      ? flowAsked(reading, title, repo ? subjectOf(reading, repo) : undefined)
      : flowFrom(reading, subjectOf(reading, target))),
  );
}

async function flowFrom(reading: Reading, subject: Subject): Promise<Partial<FlowView>> {
  const { catalog, caveats } = reading;
  const start = subject.kind === "symbol" ? subject.node : subject.kind === "file" ? fileNode(subject.file) : undefined;
  if (!start || (isThing(start) && start.kind !== "topic")) {
    const hint = "Name a route, a screen's file, a function or a topic, or ask a question.";
    throw new LoregateError("not_found", `No flow starts at a ${start?.kind ?? "folder"}.`, hint);
  }
  const isReceived = start.kind === "operation" || start.kind === "topic";
  const title = start.kind === "file" ? start.name : start.qualifiedName;
  const trace = new Trace(catalog);
  const hops = (isReceived ? handlersOf(catalog, start) : [start]).flatMap((first): PlacedHop[] => {
    const steps = trace.from(first);
    const opening = { kind: "starts", label: shortName(title), depth: 0, from: CALLER, isMain: true } as const;
    const arrival = { to: first.file.path, arrives: symbolRow(catalog, first), code: headOf(reading, first) };
    return [{ ...opening, ...arrival }, ...hopsOf(reading, steps, 1, mainSteps(catalog, steps))];
  });
  if (!trace.isComplete) caveats.note("It goes on further than this. Start at a later hop to see the rest.");
  const users = await neighborsOf({ ...reading, caveats: new Caveats() }, subject, {
    direction: "in",
    kinds: ["calls", "invokes", "publishes"],
  });
  const callers = users.flatMap(({ possible, source }) => (!possible && source.file.role === "own" ? source : []));
  return {
    title,
    kind: start.kind,
    ...inLanes(catalog, hops),
    before: startsAt(catalog, callers),
    onward: startsAt(catalog, trace.onward),
  };
}

/** Namesakes are told apart by their files. */
function startsAt(catalog: Catalog, nodes: readonly GraphNode[]): Named[] {
  const starts = nodes.map((node) => ({
    name: node.kind === "file" ? node.name : node.qualifiedName,
    target: node.kind === "operation" ? operationTarget(catalog, node) : nameOf(catalog, node),
  }));
  return [
    ...groupBy(
      distinct(starts, ({ target }) => target),
      ({ name }) => name,
    ).values(),
  ].flatMap((namesakes) =>
    namesakes.length > 1
      ? namesakes.map(({ target }) => ({ name: target.slice(target.indexOf("/") + 1), target }))
      : namesakes,
  );
}

function headOf(reading: Reading, { kind, file, line }: GraphNode) {
  return kind === "file" ? [] : excerptsOf(reading, file, [line]);
}

function hopsOf(
  reading: Reading,
  steps: readonly TracedStep[],
  depth: number,
  main: ReadonlySet<TracedStep>,
): PlacedHop[] {
  return steps.flatMap((step) => {
    const { from, line, target, receiver, below } = step;
    const kind = (step.kind === "references" ? "calls" : step.kind) as FlowHop["kind"];
    const isCall = kind === "calls";
    const hop: PlacedHop = {
      kind,
      label:
        isCall || isThing(target) ? (isCall && receiver ? receiver : target).name : shortName(target.qualifiedName),
      depth,
      from: from.file.path,
      to: receiver?.file.path ?? (target.kind === "table" ? DATABASE : UNKNOWN),
      arrives: receiver && symbolRow(reading.catalog, receiver),
      thing: isThing(target) ? targetOf(target) : undefined,
      code: [...statementAt(reading, from.file, line), ...(receiver && !isCall ? headOf(reading, receiver) : [])],
      isMain: main.has(step),
    };
    return [hop, ...hopsOf(reading, below, depth + 1, main)];
  });
}
