// How a rule reports.
import { type EdgeKind, FILE_KEY, type FileFacts, type LinkedEdge } from "../../languages/facts.ts";
import type { LinkedSymbol, SourceFile } from "../../languages/linking/model.ts";
import { repositoryOf } from "../../languages/linking/project.ts";
import {
  type Finding,
  type Handler,
  HOLE,
  type Mount,
  type NamedUse,
  type Relation,
  type Request,
  type Route,
  type RouterId,
  type Thing,
} from "../findings.ts";
import type { Place } from "./code-file.ts";
import { Declaration } from "./declaration.ts";
import { Term } from "./term.ts";
import { learn, textOf } from "./text.ts";

/** A definition. A term stands for the function or class that it runs, or else for what it names. */
export type Target = Term | Declaration | LinkedSymbol | undefined;
/** A name, a list of names, or an expression that gives one. */
export type Name = Term | string | undefined;

interface Details {
  handler?: Target;
  fallback?: Name;
  possible?: boolean;
  medium?: string;
  drops?: boolean;
  tentative?: boolean;
}

/** For rules that see only a file's text. */
export type TextFound = Omit<Found, "edge">;

/** All that was found in one file. */
export interface Report {
  path: string;
  facts: FileFacts;
  findings: Finding[];
  edges: LinkedEdge[];
  placeOf?(term: Term): Place | undefined;
}

export function newReport(path: string, facts: FileFacts, placeOf?: Report["placeOf"]): Report {
  return { path, facts, findings: [], edges: [], placeOf };
}

export function handlerOf(target: Target): Handler | undefined {
  if (target instanceof Term) return handlerOf(target.target() ?? target.symbol);
  if (target instanceof Declaration) return handlerOf(target.symbol);
  return target && !target.anonymous ? { path: target.file.path, key: target.key } : undefined;
}

/** What cannot be learnt is not reported, so a rule need not check its arguments. */
export class Found {
  constructor(
    private readonly report: Report,
    /** The key of the definition around the place. */
    readonly from: number,
    readonly line: number,
  ) {}

  /** The same for another place: a line, a call or a definition. One in another file leaves it where it is. */
  at(place: number | Term | Declaration | undefined): Found {
    const { report } = this;
    const { definitions } = report.facts;
    if (typeof place === "number") {
      const around = definitions.findLast(({ firstLine, lastLine }) => firstLine <= place && place <= lastLine);
      return new Found(report, around?.key ?? FILE_KEY, place);
    }
    if (place instanceof Term) {
      const known = place.file.path === report.path && !place.frame ? report.placeOf?.(place) : undefined;
      return known ? new Found(report, ...known) : this;
    }
    if (place?.symbol.file.path !== report.path) return this;
    const definition = definitions[place.symbol.file.code.symbols[place.symbol.index]?.definition ?? -1];
    return definition ? new Found(report, definition.key, definition.line) : this;
  }

  declares(thing: Thing, name: Name, details?: Details): void {
    this.named("declares", thing, name, details);
  }

  reads(thing: Thing, name: Name, details?: Details): void {
    this.named("reads", thing, name, details);
  }

  writes(thing: Thing, name: Name, details?: Details): void {
    this.named("writes", thing, name, details);
  }

  publishes(thing: Thing, name: Name, details?: Details): void {
    this.named("publishes", thing, name, details);
  }

  subscribes(thing: Thing, name: Name, details?: Details): void {
    this.named("subscribes", thing, name, details);
  }

  named(relation: Relation, thing: Thing, written: Name, { handler, fallback, ...traits }: Details = {}): void {
    const { from, line } = this;
    for (const { text: name, settings } of (written instanceof Term ? written.items : [written]).flatMap(learn)) {
      const [nameFrom] = settings;
      if (!name || (name.includes(HOLE) && !nameFrom)) continue;
      const use: NamedUse = { kind: "named", relation, thing, name, nameFrom, from, line, ...traits };
      this.add({
        ...use,
        handler: handlerOf(handler),
        fallback: fallback === undefined ? undefined : textOf(fallback),
      });
    }
  }

  route(route: Omit<Route, "kind" | "line" | "handler"> & { handler?: Target }): void {
    this.add({ ...route, kind: "route", line: this.line, handler: handlerOf(route.handler) });
  }

  mount(router: RouterId, parent: RouterId, prefix: string, more?: Pick<Mount, "replaces" | "isFallback">): void {
    this.add({ kind: "mount", router, parent, prefix, ...more });
  }

  request(request: Omit<Request, "kind" | "from" | "line">): void {
    this.add({ ...request, kind: "request", from: this.from, line: this.line });
  }

  /** A use of the route that has this name. */
  link(name: Name, method?: string, possible?: boolean): void {
    for (const { text } of learn(name))
      if (!text.includes(HOLE))
        this.add({ kind: "link", name: text, method, from: this.from, line: this.line, possible });
  }

  /** The framework calls the target. `how` is a few words, such as "@Scheduled". */
  entry(target: Target, how: string): void {
    const handler = handlerOf(target);
    if (handler && repositoryOf(handler.path) === repositoryOf(this.report.path))
      this.add({ kind: "entry", handler, how });
  }

  /** To a definition, or to the file of a path that `resolver.project` has given. */
  edge(kind: Exclude<EdgeKind, "handles" | "invokes">, target: Target | string, possible?: boolean): void {
    const to = typeof target === "string" ? { path: target, key: FILE_KEY } : handlerOf(target);
    if (to)
      this.report.edges.push({
        kind,
        from: this.from,
        line: this.line,
        toPath: to.path,
        toKey: to.key,
        possible: possible ?? false,
      });
  }

  add(finding: Finding): void {
    this.report.findings.push(finding);
  }

  /** Whether anything that says what a call is has been reported since `count` was read. */
  hasClaimed(count: number): boolean {
    const { findings } = this.report;
    return (
      findings.length > count && findings.slice(count).some(({ kind }) => kind !== "entry" && kind !== "deployable")
    );
  }

  /** Whether all of this file may be read. Of any other, only what terms and declarations give. */
  isLinking(file: SourceFile): boolean {
    return this.report.placeOf !== undefined && file.path === this.report.path;
  }

  get count(): number {
    return this.report.findings.length;
  }

  /** What `work` would report here. */
  trial(work: (found: Found) => void): Finding[] {
    const report = newReport(this.report.path, this.report.facts);
    work(new Found(report, this.from, this.line));
    return report.findings;
  }
}
