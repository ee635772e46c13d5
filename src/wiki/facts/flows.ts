import { distinct } from "../../base/collections.ts";
import { type Catalog, fileNode } from "../../graph/catalog.ts";
import { type GraphNode, isUnder, type NodeId, repoNameOf } from "../../graph/model.ts";
import { perCatalog } from "../../graph/per-catalog.ts";
import * as wired from "../../graph/wired.ts";
import type { Message, Party } from "./diagram.ts";
import { type Outline, unitName } from "./outline.ts";
import { type Entrance, isRead } from "./wiring.ts";

// A flow is what one entrance sets off, in the order of the lines. It follows certain calls through the module, and
// keeps those that pass from one party to another: files within a program, or services within a system. Of those, it
// keeps what leads to an effect (a request, a message, a write), and, if there are few, what the handler reads and calls.

export interface Flow {
  entrance: Entrance;
  messages: Message[];
  /** How many effects, or steps towards one, found no room. */
  omitted: number;
  /** The definitions that it passes through, the handler first. */
  through: GraphNode[];
}

const MAX_FLOWS = 3;
/** Only the entrances that look largest from their own folder are followed. */
const MAX_TRIED = 12;
const MAX_DEPTH = 6;
const MAX_VISITS = 80;
const MAX_MESSAGES = 18;
const ENOUGH_EFFECTS = 6;
const MAX_HELPERS = 8;
/** Anything shorter is an accessor. */
const MIN_CALLEE_LINES = 6;
const MIN_MESSAGES = 3;
const DATABASE: Party = { label: "database" };

/** The flows of a module, of the modules around it and of rival entrances pass through the same definitions. */
function remembered<Value>(find: (catalog: Catalog, node: GraphNode) => Value): typeof find {
  const known = perCatalog(() => new Map<NodeId, Value>());
  return (catalog, node) => {
    const value = known(catalog).get(node.id) ?? find(catalog, node);
    known(catalog).set(node.id, value);
    return value;
  };
}

const stepsFrom = remembered(wired.stepsFrom);
const calleeOf = remembered(wired.calleeOf);
const receiversOf = remembered(wired.receiversOf);

interface Traced extends Message {
  isEffect: boolean;
  below: Traced[];
  node?: GraphNode;
}

/** The flows of a module that do most, no two of them much alike. */
export function flowsOf(catalog: Catalog, outline: Outline, id: string): Flow[] {
  const sorted = outline.entrancesOf(id).filter(({ handler }) => handler.name && isUnder(id, handler.path));
  const units = outline.servicesIn(id);
  const isSystem = units.length > 0;
  // In a system the largest handler is seldom where a flow begins, so each service gets its turn.
  const groups = isSystem ? units.map((unit) => sorted.filter(({ handler }) => isUnder(unit, handler.path))) : [sorted];
  const tried = groups.flatMap((group) =>
    distinct(group, ({ handler }) => `${handler.path}#${handler.name}`).slice(0, MAX_TRIED),
  );
  const flows = tried
    .flatMap((entrance) => new Tracer(catalog, outline, id, isSystem).flowFrom(entrance) ?? [])
    .filter(({ flow }) => flow.messages.length >= MIN_MESSAGES)
    .sort((a, b) => b.worth - a.worth);
  const chosen: Flow[] = [];
  for (const { flow } of flows) {
    const told = new Set(chosen.flatMap(({ messages }) => messages.map(({ text }) => text)));
    const isNew = flow.messages.filter(({ text }) => !told.has(text)).length * 2 > flow.messages.length;
    if (isNew && chosen.length < MAX_FLOWS) chosen.push(flow);
  }
  return chosen;
}

class Tracer {
  readonly #seen = new Set<string>();
  #visits = 0;

  constructor(
    private readonly catalog: Catalog,
    private readonly outline: Outline,
    private readonly id: string,
    private readonly isSystem: boolean,
  ) {}

  flowFrom(entrance: Entrance): { flow: Flow; worth: number } | undefined {
    const file = this.catalog.file(entrance.handler.path);
    const symbols = file ? this.catalog.symbolsIn(file) : [];
    const named = symbols.filter(({ qualifiedName }) => qualifiedName === entrance.handler.name);
    const handler = named.find(({ kind }) => kind !== "operation") ?? named[0] ?? (file && fileNode(file));
    if (!handler) return undefined;
    const caller = { label: entrance.kind === "entry" ? "framework" : "caller" };
    const first = { from: caller, to: this.#partyOf(handler), text: shortName(entrance.name), isEffect: true };
    const below = this.#trace(handler, 0);
    const all = distinct(
      flattened([{ ...first, node: handler, below }], 0),
      ({ from, to, text }) => `${from.label} ${to.label} ${text}`,
    );
    const effects = all.filter(leadsToEffect);
    const told = new Set(effects.slice(0, MAX_MESSAGES));
    // Where there are effects enough to tell the story, lookups and helpers between them only blur it.
    const helpers = all.filter(
      (message) => !told.has(message) && message.from.label === first.to.label && sizeOf(message) >= MIN_CALLEE_LINES,
    );
    const direct = all.filter(
      (message) => isLookup(message) && (this.isSystem || message.from.label === first.to.label),
    );
    const extras =
      all.filter(({ isEffect }) => isEffect).length > ENOUGH_EFFECTS
        ? []
        : [...direct, ...helpers.sort((a, b) => sizeOf(b) - sizeOf(a))];
    for (const message of extras.slice(0, Math.min(MAX_HELPERS, MAX_MESSAGES - told.size))) told.add(message);
    const kept = all.filter((message) => told.has(message));
    const reach = kept.filter(({ isEffect }) => isEffect).length * 3 + new Set(kept.map(({ to }) => to.label)).size;
    const worth = isRead(entrance.name) ? reach / 2 : reach;
    const through = kept.flatMap(({ node }) => node ?? []);
    return {
      flow: { entrance, messages: kept, omitted: effects.filter((message) => !kept.includes(message)).length, through },
      worth,
    };
  }

  #trace(node: GraphNode, depth: number): Traced[] {
    const key = String(node.id);
    if (depth > MAX_DEPTH || this.#seen.has(key) || this.#visits++ > MAX_VISITS) return [];
    this.#seen.add(key);
    return stepsFrom(this.catalog, node).flatMap((step) => this.#follow(node, step, depth));
  }

  #follow(caller: GraphNode, { kind, target }: wired.Step, depth: number): Traced[] {
    const from = this.#partyOf(caller);
    if (kind === "reads" || kind === "writes") {
      return target.kind === "table"
        ? [{ from, to: DATABASE, text: `${kind} ${target.name}`, isEffect: kind === "writes", below: [] }]
        : [];
    }
    if (kind === "calls") {
      const callee = calleeOf(this.catalog, target);
      const isCode = callee.file.role === "own" && (callee.kind === "function" || callee.kind === "method");
      if (!isCode || !isUnder(this.id, callee.file.path)) return [];
      const below = this.#trace(callee, depth + 1);
      const to = this.#partyOf(callee);
      return to.label === from.label ? below : [{ from, to, text: callee.name, isEffect: false, below, node: callee }];
    }
    const receivers = receiversOf(this.catalog, target);
    // A link or a redirect to a page of the same program is no step of this flow.
    const isOwn = ({ file }: GraphNode) =>
      isUnder(this.outline.repo, file.path) && this.outline.unitOf(file.path) === this.outline.unitOf(caller.file.path);
    if (kind === "invokes" && isRead(target.qualifiedName) && isOwn(receivers[0] ?? target)) return [];
    const message = { from, text: shortName(target.qualifiedName), isEffect: true, isAsync: kind === "publishes" };
    const parties = distinct(receivers, (receiver) => this.#partyOf(receiver).label);
    if (parties.length === 0)
      return [{ ...message, to: { label: kind === "publishes" ? "subscribers" : serviceOf(target) }, below: [] }];
    return parties.flatMap((receiver) => {
      const isFollowed = this.isSystem && isUnder(this.id, receiver.file.path) && receiver.kind !== "file";
      const below = isFollowed ? this.#trace(receiver, 0) : [];
      const to = this.#partyOf(receiver);
      return to.label === from.label ? below : { ...message, to, node: isFollowed ? receiver : undefined, below };
    });
  }

  #partyOf({ file: { path } }: GraphNode): Party {
    const repo = repoNameOf(path);
    if (repo !== this.outline.repo) return { label: repo, repo };
    const unit = this.outline.unitOf(path);
    if (!isUnder(this.id, path) || this.isSystem) return { label: unitName(unit) };
    // Two folders may each have a `feed.go`.
    return {
      label: path
        .slice(this.id.length + 1)
        .split("/")
        .slice(-2)
        .join("/"),
    };
  }
}

function isLookup({ to, isEffect }: Traced): boolean {
  return to === DATABASE && !isEffect;
}

function sizeOf({ node }: Traced): number {
  return node ? node.lastLine - node.line : 0;
}

function leadsToEffect({ isEffect, below }: Traced): boolean {
  return isEffect || below.some(leadsToEffect);
}

function flattened(messages: readonly Traced[], depth: number): Traced[] {
  return messages.flatMap((message) =>
    depth <= 1 || leadsToEffect(message) || isLookup(message) ? [message, ...flattened(message.below, depth + 1)] : [],
  );
}

/** `shop.Cart/GetCart` is `GetCart` once the party is named, and a topic needs no prefix. */
export function shortName(target: string): string {
  return target.replace(/^topic:|^[\w.]+(\/|::)(?=\w+$)/, "");
}

function serviceOf({ qualifiedName }: GraphNode): string {
  return /(\w+)(?:\/|::)\w+$/.exec(qualifiedName.includes(" ") ? "" : qualifiedName)?.[1] ?? "HTTP";
}
