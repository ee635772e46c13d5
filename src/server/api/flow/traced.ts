import type { FlowHop, FlowView, Named } from "../../../api/system.ts";
import { distinct, groupBy } from "../../../base/collections.ts";
import { LoregateError } from "../../../base/errors.ts";
import { type Catalog, fileNode, targetOf } from "../../../graph/catalog.ts";
import { Caveats } from "../../../graph/caveats.ts";
import { type GraphNode, isThing } from "../../../graph/model.ts";
import { neighborsOf } from "../../../graph/neighbors.ts";
import type { Reading } from "../../../graph/reading.ts";
import { operationTarget } from "../../../graph/targets/operations.ts";
import type { Subject } from "../../../graph/targets/resolve.ts";
import { handlersOf, isCall, mainSteps, Trace, type TracedStep } from "../../../graph/trace.ts";
import { shortName } from "../../../wiki/facts/flows.ts";
import { excerptsOf, statementAt } from "../excerpts.ts";
import { nameOf } from "../names.ts";
import { symbolRow } from "../symbol.ts";
import { CALLER, DATABASE, inLanes, type PlacedHop, UNKNOWN } from "./parties.ts";

/** What a definition, a file, an operation or a topic sets off. */
export async function flowFrom(reading: Reading, subject: Subject): Promise<Partial<FlowView>> {
  const { catalog, caveats } = reading;
  const file = subject.kind === "file" ? fileNode(subject.file) : undefined;
  const start = subject.kind === "symbol" ? subject.node : file;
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
  const unique = distinct(starts, ({ target }) => target);
  const namesakes = groupBy(unique, ({ name }) => name);
  return unique.map(({ name, target }) => ({
    name: namesakes.get(name)?.length === 1 ? name : target.slice(target.indexOf("/") + 1),
    target,
  }));
}

function labelOf(step: TracedStep): string {
  const { target, receiver = target } = step;
  if (target.kind === "operation") return shortName(target.qualifiedName);
  return isCall(step) ? receiver.name : target.name;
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
    const hop: PlacedHop = {
      kind: isCall(step) ? "calls" : (step.kind as FlowHop["kind"]),
      label: labelOf(step),
      depth,
      from: from.file.path,
      to: receiver?.file.path ?? (target.kind === "table" ? DATABASE : UNKNOWN),
      arrives: receiver && symbolRow(reading.catalog, receiver),
      thing: isThing(target) ? targetOf(target) : undefined,
      code: [...statementAt(reading, from.file, line), ...(receiver && !isCall(step) ? headOf(reading, receiver) : [])],
      isMain: main.has(step),
    };
    return [hop, ...hopsOf(reading, below, depth + 1, main)];
  });
}
