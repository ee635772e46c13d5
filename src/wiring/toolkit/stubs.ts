// The handlers behind generated servers, whether or not the generated code is there.
import { type Expression, Op } from "../../languages/code.ts";
import type { SourceFile, Value } from "../../languages/linking/model.ts";
import { isFunction } from "../../languages/linking/values.ts";
import type { CodeFile } from "./code-file.ts";
import { Declaration, definitionOf, membersOf } from "./declaration.ts";
import { type Found, handlerOf } from "./found.ts";
import { holdsStubs, servicesOfDescription, spelling } from "./stub-origins.ts";
import type { Term } from "./term.ts";

const LONGEST_ORIGIN = 2000;

/** The services that a generator names a type or function after: none for OpenAPI, undefined if it is no such name. */
export type Naming = (name: string, outer: string, dotted: string) => string[] | undefined;

export function servicesNamed(naming: Naming, dotted: string): string[] | undefined {
  const [name = "", outer = ""] = dotted.split(".").reverse();
  return naming(name, outer, dotted);
}

/** The naming of a pattern whose first group that matches is the service. */
export function stemOf(pattern: RegExp, name: string): string[] | undefined {
  const stem = pattern.exec(name)?.slice(1).find(Boolean);
  return stem ? [stem] : undefined;
}

/** The dotted name of something that lies outside or is generated. What people wrote is no stub, whatever its name. */
export function stubName(value: Value, { resolver }: Term): string | undefined {
  if (value.kind === "outside") return value.name;
  if (value.kind !== "symbol" && value.kind !== "instance") return undefined;
  const { file } = value.symbol;
  if (!holdsStubs(resolver, file)) return undefined;
  const definition = definitionOf(value.symbol);
  return definition && `${file.path.replace(/(\.\w+)+$/, "").replaceAll("/", ".")}.${definition.qualifiedName}`;
}

/** An import, or a string as in `include_proto!("shop.v1")` and `load("cart.proto")`. */
const namesPackage = (expression: Expression): boolean =>
  expression[0] === Op.module || (expression[0] === Op.string && /^[\w/.]*[a-z]\.[a-z]\w*$/.test(expression[1]));
const packagesByFile = new WeakMap<SourceFile, string>();

/** A line break parts the stub's own name from the weaker evidence of the file's imports and package. */
export function withImports(origin: string, file: SourceFile): string {
  const { expressions, scopes } = file.code;
  const packages =
    packagesByFile.get(file) ??
    [
      ...scopes.flatMap(({ kind, name }) => (kind === "namespace" && name) || []),
      ...expressions.flatMap((expression) => (namesPackage(expression) ? (expression[1] as string) : [])),
    ]
      .join(" ")
      .slice(0, LONGEST_ORIGIN);
  packagesByFile.set(file, packages);
  return `${origin}\n${packages}`;
}

/** `where` is any term of the file that is being linked. */
export function addHandlers(
  services: string[],
  origin: string,
  methods: Iterable<[string, Declaration]>,
  where: Term,
  found: Found,
): void {
  if (where.frame || holdsStubs(where.resolver, where.file)) return;
  for (const [method, { symbol }] of methods) {
    const handler = handlerOf(symbol);
    if (handler && !holdsStubs(where.resolver, symbol.file))
      found.add({ kind: "stubHandler", services, method, origin: withImports(origin, where.file), handler });
  }
}

/** The functions of an object, or the methods of an instance. */
export function addImplementation(services: string[], origin: string, implementation: Term, found: Found): void {
  const { context } = implementation;
  const entries = implementation.entries.flatMap(([name, value]): [string, Declaration][] => {
    const target = value.target();
    return target ? [[name, new Declaration(context, target)]] : [];
  });
  const instances = implementation.values.filter(({ kind }) => kind === "instance" || kind === "generic");
  const methods = instances.flatMap((value) => [...membersOf(context, value, isFunction)]);
  addHandlers(services, origin, [...entries, ...methods], implementation, found);
}

/** Types, and implementations of traits, that extend, embed or implement a generated type. */
export function addHeirs(file: CodeFile, found: Found, naming: Naming): void {
  const { context } = file;
  const { resolver } = context;
  for (const { owner, data, bindings } of file.source.scopes) {
    if (data.kind !== "type" && !data.bases) continue;
    for (const base of (data.bases ?? (owner && resolver.project.header(owner).bases) ?? []).map((id) =>
      file.term(id),
    )) {
      const types = resolver.instances(base.values).flatMap((type) => resolver.lineage(type));
      const names = types.flatMap((type) => stubName(type, base) ?? []);
      // In `Greeter.GreeterBase`, the absent outer class may have a namesake in the project.
      if (!base.symbol && !names.some((name) => servicesNamed(naming, name))) names.push(spelling(base));
      for (const name of names) {
        const services = servicesNamed(naming, name);
        if (!services) continue;
        const bound = [...bindings].flatMap(([method, [id = 0]]): [string, Declaration][] => {
          const { symbol } = file.term(id);
          return symbol ? [[method, new Declaration(context, symbol)]] : [];
        });
        addHandlers(services, name, owner ? new Declaration(context, owner).methods : bound, base, found);
      }
    }
  }
}

/** A generated function that takes the object with the handlers. */
export function addRegistration(call: Term, found: Found, implementation: Term | undefined, naming: Naming): void {
  const { callee } = call;
  if (!implementation || (callee.symbol && !holdsStubs(call.resolver, callee.symbol.file))) return;
  const origin = callee.values.flatMap((value) => stubName(value, call) ?? [])[0] ?? spelling(callee);
  const services = naming(call.name, origin.split(".").at(-2) ?? "", origin);
  if (services?.length) addImplementation(services, origin, implementation, found);
}

/** A script's `server.addService(description, implementation)`. */
export function addDescribed({ args: [description, implementation] }: Term, found: Found): void {
  if (!description || !implementation) return;
  const services = servicesOfDescription(
    (description.name === "service" ? description.receiver : description)?.name ?? "",
  );
  if (services.length > 0)
    addImplementation(services, description.typeNames[0] ?? spelling(description), implementation, found);
}
