// All that one definition sets off, in the order of its lines: through calls, requests and messages, to the tables.
import { best, distinct, groupBy } from "../base/collections.ts";
import type { Catalog } from "./catalog.ts";
import { edgesInto } from "./dependencies.ts";
import type { GraphNode, NodeId } from "./model.ts";
import { serviceOf } from "./services.ts";
import { copiesOfThing, isTentative } from "./thing-copies.ts";
import { calleeOf, receiversOf, type Step, stepsFrom } from "./wired.ts";

export interface TracedStep extends Step {
  from: GraphNode;
  /** The definition that runs. None for a query, or where nothing in the index answers. */
  receiver?: GraphNode;
  below: TracedStep[];
}

const MAX_STEPS = 500;
const MAX_DEPTH = 24;
const RUNS = new Set(["function", "method", "constructor", "file", "variable", "constant"]);
const SCRIPT = /\.([cm]?[jt]sx?|vue|svelte)$/;
const COMPONENT = /\.([jt]sx|vue|svelte)$/;

/** It follows only what is certain, and enters each definition once. */
export class Trace {
  /** Where it may go on: the routes of its links, forms and redirects, and the components that supply its callbacks. */
  readonly onward: GraphNode[] = [];
  isComplete = true;
  readonly #entered = new Set<NodeId>();
  #steps = 0;

  constructor(private readonly catalog: Catalog) {}

  from(node: GraphNode, depth = 0): TracedStep[] {
    if (this.#entered.has(node.id)) return [];
    this.#entered.add(node.id);
    const steps = distinct(stepsFrom(this.catalog, node, ["references"]), ({ kind, target }) => `${kind} ${target.id}`);
    const hops = steps.flatMap((step) =>
      this.#receiversOf(node, step).map((receiver) => ({ ...step, from: node, receiver })),
    );
    // To enqueue a job is both a call and a message, and the message says more.
    const sent = new Set(hops.flatMap((hop) => (isCall(hop) ? [] : (hop.receiver?.id ?? []))));
    return hops.flatMap((hop) => {
      const { receiver } = hop;
      if (receiver && isCall(hop) && sent.has(receiver.id)) return [];
      if (depth > MAX_DEPTH || this.#steps++ >= MAX_STEPS) {
        this.isComplete = false;
        return [];
      }
      // A script that listens does much else, which no message sets off.
      const isEntered = receiver && (receiver.kind !== "file" || isCall(hop));
      return { ...hop, below: isEntered ? this.from(receiver, depth + 1) : [] };
    });
  }

  /** One for each hop that a step makes. */
  #receiversOf(from: GraphNode, step: Step): (GraphNode | undefined)[] {
    const { kind, target } = step;
    const { catalog } = this;
    if (kind === "reads" || kind === "writes")
      return target.kind === "table" && !isTentative(copiesOfThing(catalog, target)[0] ?? target) ? [undefined] : [];
    if (isCall(step)) {
      this.onward.push(...suppliersOf(catalog, target));
      const callee = calleeOf(catalog, target);
      // A function that is handed on, as to a middleware or a button, is there to be called.
      const isRun = kind === "calls" ? RUNS.has(callee.kind) : callee.kind === "function" || callee.kind === "method";
      const isInner = callee.file.id === from.file.id && from.line <= callee.line && callee.lastLine <= from.lastLine;
      return isRun && callee.file.role === "own" && !isInner ? [callee] : [];
    }
    const receivers = handlersOf(catalog, target);
    if (kind === "invokes" && this.#isNavigation(from, receivers[0] ?? target)) {
      this.onward.push(target);
      return [];
    }
    return receivers.length > 0 ? receivers : [undefined];
  }

  /** Within one program only the browser's scripts make requests, and a request does not ask for a component. */
  #isNavigation({ file }: GraphNode, handler: GraphNode): boolean {
    const isOneProgram = serviceOf(this.catalog, file.path) === serviceOf(this.catalog, handler.file.path);
    return isOneProgram && (!SCRIPT.test(file.path) || COMPONENT.test(handler.file.path));
  }
}

export function isCall({ kind }: Step): boolean {
  return kind === "calls" || kind === "references";
}

/** One function of a consumer subscribes and another listens. The longer one does the work. */
export function handlersOf(catalog: Catalog, node: GraphNode): GraphNode[] {
  const byFile = groupBy(receiversOf(catalog, node), ({ file }) => file.id);
  return [...byFile.values()].flatMap((own) =>
    node.kind === "topic" ? best(own, ({ line, lastLine }) => lastLine - line) : own,
  );
}

/** A prop or a context's member is filled in by the component that passes it. */
function suppliersOf(catalog: Catalog, member: GraphNode): GraphNode[] {
  if (member.kind !== "method" && member.kind !== "field") return [];
  const sources = edgesInto(catalog, [member]).flatMap(({ kind, source }) => (kind === "implements" ? source : []));
  return [...catalog.nodes(sources).values()].filter(({ file }) => file.role === "own");
}

/** The requests, the messages and each service's first read and write of a table, with the calls that lead to them. */
export function mainSteps(catalog: Catalog, steps: readonly TracedStep[]): Set<TracedStep> {
  const main = new Set<TracedStep>();
  const queries = new Set<string>();
  const isNews = ({ kind, target, from }: TracedStep) => {
    const query = `${serviceOf(catalog, from.file.path)} ${kind} ${target.name}`;
    return target.kind !== "table" || (!queries.has(query) && Boolean(queries.add(query)));
  };
  const visit = (step: TracedStep): boolean => {
    const leadsOn = step.below.filter(visit).length > 0;
    if (isCall(step) ? leadsOn : isNews(step)) main.add(step);
    return main.has(step);
  };
  // A flow without effects is told by its calls.
  return steps.filter(visit).length > 0 ? main : new Set(steps);
}
