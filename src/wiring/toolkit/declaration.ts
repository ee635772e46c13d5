// Definitions as they are written: their annotations, bases and members.
import { Meaning } from "../../languages/code.ts";
import type { Definition } from "../../languages/facts.ts";
import { extensionsOf } from "../../languages/linking/members.ts";
import type { LinkedSymbol, Value } from "../../languages/linking/model.ts";
import { isFunction, isVariable } from "../../languages/linking/values.ts";
import { type Context, Term } from "./term.ts";

/** It may lie in any file. `found.at(declaration)` gives its line, in the file that is being linked. */
export class Declaration {
  constructor(
    readonly context: Context,
    readonly symbol: LinkedSymbol,
  ) {}

  get name(): string {
    return this.symbol.name;
  }

  get annotations(): Term[] {
    return this.terms(this.header.decorators);
  }

  annotation(name: RegExp): Term | undefined {
    return this.annotations.find((annotation) => name.test(annotation.name));
  }

  /** The class that holds it. */
  get owner(): Declaration | undefined {
    const parent = definitionOf(this.symbol)?.parent;
    const owner = this.symbol.file.scopes.find((scope) => scope.owner?.key === parent)?.owner;
    return owner && new Declaration(this.context, owner);
  }

  /** What a variable holds or a function returns; where a type is declared, a value of that. */
  get value(): Term {
    return new Term(this.context, this.symbol.file, this.context.resolver.project.valueOf(this.symbol) ?? 0);
  }

  /** With a value of each one's type. */
  get parameters(): [name: string, value: Term][] {
    const { parameters, parameterNames } = this.header;
    return this.terms(parameters).map((value, position) => [parameterNames?.[position] ?? "", value]);
  }

  /** As they are written, with their type arguments. */
  get bases(): Term[] {
    return this.terms(this.header.bases);
  }

  /** Itself and its ancestors in the project, nearest first. */
  get lineage(): Declaration[] {
    return this.types.flatMap((type) => (type.kind === "instance" ? new Declaration(this.context, type.symbol) : []));
  }

  /** The whole names of its ancestors in libraries, such as "django.db.models.Model". */
  get outsideBases(): string[] {
    return this.types.flatMap((type) => (type.kind === "outside" ? type.name : []));
  }

  /** The last names of all its ancestors. */
  get baseNames(): string[] {
    const written = this.lineage.flatMap(({ bases }) => bases.map(({ name }) => name));
    return [...written, ...this.outsideBases.map((name) => name.replace(/.*\./, ""))];
  }

  /** By name, with those that it inherits from classes of the project. */
  get methods(): Map<string, Declaration> {
    return membersOf(this.context, { kind: "instance", symbol: this.symbol }, isFunction);
  }

  /** Far cheaper than `methods` for a class that inherits hundreds. */
  methodsNamed(isNamed: (name: string) => boolean): Map<string, Declaration> {
    return membersOf(this.context, { kind: "instance", symbol: this.symbol }, isFunction, isNamed);
  }

  get fields(): Map<string, Declaration> {
    return membersOf(this.context, { kind: "instance", symbol: this.symbol }, isVariable);
  }

  private get header() {
    return this.context.resolver.project.header(this.symbol);
  }

  private get types() {
    return this.context.resolver.lineage({ kind: "instance", symbol: this.symbol });
  }

  private terms(ids: number[] = []): Term[] {
    return ids.map((id) => new Term(this.context, this.symbol.file, id));
  }
}

/** Undefined for a symbol without a name. */
export function definitionOf({ file, index }: LinkedSymbol): Definition | undefined {
  return file.facts.definitions[file.code.symbols[index]?.definition ?? -1];
}

/** The function or class that runs when the term is called, or else the definition that it names. */
export function declarationOf(term: Term | undefined): Declaration | undefined {
  const symbol = term?.target() ?? term?.symbol;
  return term && symbol && new Declaration(term.context, symbol);
}

/** The members that the project declares for an object, inherited ones included, by name. */
export function membersOf(
  context: Context,
  owner: Value,
  isWanted: (member: LinkedSymbol) => boolean,
  isNamed: (name: string) => boolean = () => true,
): Map<string, Declaration> {
  const { resolver } = context;
  const names = resolver.lineage(owner).flatMap((type) => {
    if (type.kind !== "instance") return [];
    const { file, body } = type.symbol;
    const scopes = extensionsOf(resolver, type, file.language, "").map(([scope]) => scope);
    return [...(body === undefined ? [] : [file.scope(body)]), ...scopes].flatMap((scope) =>
      resolver.project.namesIn(scope),
    );
  });
  const found = new Map<string, Declaration>();
  for (const name of new Set(names.filter(isNamed))) {
    const members = resolver.ownMember(owner, name, Meaning.any) ?? [];
    const member = members.filter((one) => one.kind === "symbol").find(({ symbol }) => isWanted(symbol));
    if (member && !member.symbol.anonymous) found.set(name, new Declaration(context, member.symbol));
  }
  return found;
}
