// The linker turns the names in one file into edges to symbols, in any file and any repository.
//
// A reader has already written the file as expressions (../code.ts), with each local replaced by what it holds:
//
//     cart = load_cart(id)
//     cart.total()           is stored as the use   call(member(call(name "load_cart"), "total"))
//
// Linking a use means running that expression on types instead of data. `Resolver.evaluate` works from the inside out:
//
//   1. name "load_cart"   is sought in the scopes around it, then in what they import (names.ts). It is a function.
//   2. call(…)            gives what that function returns (calls.ts): its declared type, or else its `return`
//                         expressions, evaluated in the same way in the function's own file. It is a `Cart`.
//   3. member "total"     is sought in `Cart`, its extensions and its bases (members.ts). That method is the target.
//
// Each step gives a list of values (model.ts), of which any one may be the real one. One symbol makes an edge, and
// several make `possible` edges. Something of a library is an `outside` value and makes none. An empty list means that
// nothing is known: the call is kept as unresolved, and never matched by its name. Type arguments travel with a value
// (generics.ts), and arguments choose among overloads (selection.ts). What is special to a language is a switch or a hook.
//
// Nothing is worked out in advance, and there is no order among files: a question is answered when it is first asked, and
// remembered (memo.ts). One that leads back to itself gets the empty list, which is why cycles cost nothing.
//
// Other files are read only through `Project`, which records a key for each thing looked up, found or not. After an edit,
// ../changes.ts says which keys answer differently, and only the files that recorded one of them are linked again.

import { type Expression, type ExpressionId, Flag, Op, Use } from "../code.ts";
import {
  type Definition,
  type EdgeKind,
  FILE_KEY,
  type LinkedEdge,
  type Links,
  type UnresolvedCall,
} from "../facts.ts";
import { namespaceListing } from "../keys.ts";
import { type Call, calleesOf } from "./calls.ts";
import { declaredIn } from "./members.ts";
import type {
  Convention,
  FileScope,
  Instance,
  LinkedSymbol,
  Project,
  Resolver,
  SourceFile,
  Value,
  Values,
} from "./model.ts";
import { sameParameters } from "./overloads.ts";
import { Evaluator } from "./resolver.ts";
import { constructorsFor } from "./selection.ts";
import { localsOf, type Settled, settle } from "./settled.ts";
import { isClass, isFunction, isVariable, withoutArity } from "./values.ts";

/** Runs once a file's own links are made, and may add to them. What it asks the resolver counts among the lookups. */
export type Observer = (resolver: Resolver, links: Links) => void;

export interface Linker {
  /** `leftOut` are the indexes of definitions whose uses are passed over. */
  link(path: string, observer?: Observer, leftOut?: ReadonlySet<number>): Links;
}

/** A linker remembers what it has resolved, so it serves one state of the workspace. */
export function linkerOver(project: Project, conventions: readonly Convention[]): Linker {
  const resolver = new Evaluator(project, conventions);
  return {
    link(path, observer, leftOut): Links {
      const links: Links = { edges: [], unresolved: [], lookups: [] };
      links.lookups = project.tracker.record(path, () => {
        const file = project.file(path);
        if (file) links.settled = new FileLinker(resolver, file, links.edges, links.unresolved).run(leftOut);
        observer?.(resolver, links);
      });
      return links;
    },
  };
}

function definitionsIn(values: Values): LinkedSymbol[] {
  const symbols: LinkedSymbol[] = [];
  for (const value of values) if (value.kind === "symbol" && !value.symbol.anonymous) symbols.push(value.symbol);
  return symbols;
}

class FileLinker {
  /** What each definition already points to. */
  private readonly reached = new Map<number, Set<LinkedSymbol>>();
  readonly settled: Settled;

  constructor(
    readonly resolver: Resolver,
    readonly file: SourceFile,
    private readonly edges: LinkedEdge[],
    private readonly unresolved: UnresolvedCall[],
  ) {
    this.settled = localsOf(file);
  }

  run(leftOut?: ReadonlySet<number>): Settled {
    const { file, resolver } = this;
    const { uses } = file.code;
    for (let at = 0; at < uses.length; at += 4) {
      if (leftOut?.has(uses[at + 2] as number)) continue;
      const use = uses[at] as Use;
      const id = uses[at + 1] as ExpressionId;
      const user = file.facts.definitions[uses[at + 2] as number];
      const line = uses[at + 3] as number;
      const from = user?.key ?? FILE_KEY;
      if (use === Use.calls) this.call(id, from, line);
      else if (use === Use.imports) this.import(id, from, line);
      else if (use === Use.references) this.reference(id, from, line);
      else if (use !== Use.observed) this.inheritance(use, id, user, line);
    }
    for (const scope of file.scopes) if (scope.data.kind === "type" || scope.data.bases) this.overrides(scope);
    for (const { name, line } of file.facts.manifest?.dependencies ?? []) {
      const toPath = resolver.project.packageNamed(name, file);
      if (toPath && toPath !== file.path)
        this.edges.push({ kind: "depends_on", from: FILE_KEY, line, toPath, toKey: FILE_KEY });
    }
    for (const edge of file.language.moreEdges?.(file, resolver) ?? []) this.edges.push(edge);
    return this.settled;
  }

  private add(kind: EdgeKind, from: number, line: number, target: LinkedSymbol, possible = false): void {
    const edge: LinkedEdge = { kind, from, line, toPath: target.file.path, toKey: target.key };
    if (possible) edge.possible = true;
    this.edges.push(edge);
  }

  private call(id: ExpressionId, from: number, line: number): void {
    const { file, resolver } = this;
    const call = file.code.expressions[id] as Call;
    const callees = calleesOf(resolver, file, call);
    settle(this, call[1], line, callees);
    const targets = definitionsIn(callees);
    const rivals = callees.filter((callee) => callee.kind === "outside" && !callee.vague).length;
    for (const target of targets) this.add("calls", from, line, target, targets.length + rivals > 1);
    this.render(callees, from, line);
    const [type] = callees;
    if (file.language.overloads && callees.length === 1 && type?.kind === "symbol" && isClass(type.symbol)) {
      const constructors = constructorsFor(resolver, type, { file, ids: call.slice(2) });
      for (const target of definitionsIn(constructors)) this.add("calls", from, line, target, constructors.length > 1);
    }
    // A call through a variable also reaches what the variable holds, for certain only if it cannot change.
    const held = targets.some(isVariable) || callees.some(({ kind }) => kind === "generic") ? this.held(callees) : [];
    const isFixed = held.length === 1 && targets.length === 1 && targets[0]?.kind === "constant";
    for (const target of held) if (!targets.includes(target)) this.add("calls", from, line, target, !isFixed);
    this.keepIfUnresolved(call, callees, from, line);
  }

  /** Rendering a template or a component is a call of its file. */
  private render(callees: Values, from: number, line: number): void {
    for (const callee of callees) {
      if (callee.kind !== "module" || !callee.language.isRendered) continue;
      const edge: LinkedEdge = { kind: "calls", from, line, toPath: callee.path, toKey: FILE_KEY };
      // A mail's HTML and its text are one template.
      const stem = callee.path.replace(/\.[^/]*$/, ".");
      const isOnly = callees.every((other) => other.kind === "module" && other.path.startsWith(stem));
      this.edges.push(isOnly ? edge : { ...edge, possible: true });
    }
  }

  private keepIfUnresolved(call: Call, callees: Values, from: number, line: number): void {
    const { file } = this;
    let callee = file.code.expressions[call[1]] as Expression;
    // A member of a type without a name says how it is called, but not what runs.
    const isOpen = (value: Value) =>
      value.kind === "outside"
        ? value.vague
        : callee[0] === Op.member && value.kind === "symbol" && value.symbol.anonymous;
    if (!callees.every(isOpen)) return;
    if (callee[0] === Op.index) callee = file.code.expressions[callee[1]] as Expression;
    if (callee[0] === Op.select) callee = file.code.expressions[callee[1]] as Expression;
    if (callee[0] === Op.name || callee[0] === Op.member) {
      this.unresolved.push({ name: withoutArity(callee[1]), from, line, member: callee[0] === Op.member });
    }
  }

  private held(callees: Values): LinkedSymbol[] {
    return this.resolver.read(callees).flatMap((value) => {
      if (value.kind === "generic")
        return value.isType && isClass(value.symbol) && !value.symbol.anonymous ? [value.symbol] : [];
      return definitionsIn([value]);
    });
  }

  private import(id: ExpressionId, from: number, line: number): void {
    const { file, resolver } = this;
    const values = resolver.evaluate(file, id);
    settle(
      this,
      id,
      line,
      values.filter(({ kind }) => kind === "symbol"),
    );
    for (const target of definitionsIn(values)) this.add("imports", from, line, target);
    const expression = file.code.expressions[id] as Expression;
    // When the name is no definition, the module that it was asked of is still imported.
    const isPlaced =
      values.some((value) => value.kind === "module" || value.kind === "namespace") || definitionsIn(values).length > 0;
    const places =
      isPlaced || expression[0] !== Op.member
        ? values
        : resolver.evaluate(file, expression[2]).filter(({ kind }) => kind === "module");
    for (const place of places) {
      const toPath = this.fileOf(place);
      if (toPath && toPath !== file.path) this.edges.push({ kind: "imports", from, line, toPath, toKey: FILE_KEY });
    }
  }

  /** A namespace counts when one file, or one folder, holds it. Its first file then stands for it. */
  private fileOf(place: Value): string | undefined {
    const { project } = this.resolver;
    if (place.kind === "module") return project.file(place.path)?.path;
    if (place.kind !== "namespace" || this.file.language.dottedNamespaces) return undefined;
    return project.listed(namespaceListing(this.file.language, place.key))[0];
  }

  private reference(id: ExpressionId, from: number, line: number): void {
    const values = this.resolver.evaluate(this.file, id);
    settle(this, id, line, values);
    const targets = definitionsIn(values);
    if (targets.length === 0) return;
    const reached = this.reached.get(from) ?? new Set();
    this.reached.set(from, reached);
    for (const target of targets) {
      // One line may read another file's field and a later one set it, so each counts.
      const isRepeat = reached.has(target) && (target.kind !== "field" || target.file === this.file);
      if (isRepeat || (target.file === this.file && target.key === from)) continue;
      reached.add(target);
      this.add("references", from, line, target, targets.length > 1);
    }
  }

  private inheritance(use: Use, id: ExpressionId, heir: Definition | undefined, line: number): void {
    const values = this.resolver.value(this.file, id);
    settle(this, id, line, values);
    const targets = definitionsIn(values);
    for (const target of targets) {
      const implementsIt = use === Use.implements || (target.kind === "interface" && heir?.kind !== "interface");
      this.add(implementsIt ? "implements" : "extends", heir?.key ?? FILE_KEY, line, target, targets.length > 1);
    }
  }

  private overrides(scope: FileScope): void {
    const { file, resolver } = this;
    const bases = scope.data.bases
      ? scope.data.bases
          .flatMap((id) => resolver.instances(resolver.evaluate(file, id)))
          .flatMap((base) => resolver.lineage(base))
      : resolver.self(scope).flatMap((self) => resolver.lineage(self).slice(1));
    const types = bases.filter((base) => base.kind === "instance");
    if (types.length === 0) return;
    for (const [name, ids] of scope.bindings) {
      if (name === "()") continue;
      const members = ids.flatMap((id) => resolver.evaluate(file, id));
      for (const member of members) if (this.isOverridable(member)) this.override(member, name, types);
    }
  }

  /** `bases` come nearest first. What an overridden method itself overrides is reached through it, and gets no edge. */
  private override(method: Value, name: string, bases: Instance[]): void {
    const { file, resolver } = this;
    const { key, index } = definitionsIn([method])[0] as LinkedSymbol;
    const line = file.facts.definitions[file.code.symbols[index]?.definition ?? -1]?.line ?? 1;
    const covered = new Set<LinkedSymbol>();
    for (const type of bases) {
      if (covered.has(type.symbol)) continue;
      const overridden = declaredIn(resolver, type, file.language, name).filter((other) =>
        this.replaces(method, other),
      );
      if (overridden.length === 0) continue;
      for (const target of definitionsIn(overridden)) {
        if (target.file !== file || target.key !== key) this.add("overrides", key, line, target);
      }
      for (const base of resolver.lineage(type)) if (base.kind === "instance") covered.add(base.symbol);
    }
  }

  /** Whether a method takes the place of its namesake in a base. */
  private replaces(method: Value, other: Value): boolean {
    const { overloads, callMember } = this.file.language;
    if (overloads) return this.isOverridable(other) && sameParameters(this.resolver, method, other);
    // Where objects can be called, a base may declare the method as a field.
    return this.isOverridable(other) || (!!callMember && other.kind === "symbol" && other.symbol.kind === "field");
  }

  private isOverridable(value: Value): boolean {
    if (value.kind !== "symbol") return false;
    const { symbol } = value;
    const barred = this.file.language.overloads ? Flag.private | Flag.static : Flag.private;
    return isFunction(symbol) && !symbol.anonymous && symbol.kind !== "constructor" && !(symbol.flags & barred);
  }
}
