// Calls of generated clients, and the handlers behind generated servers, whether or not the generated code is there.
import { type ExpressionId, Op } from "../code.ts";
import type { FileScope, SourceFile } from "../linking/project.ts";
import type { Resolver } from "../linking/resolver.ts";
import { isFunction, type Sym, type Value, type Values } from "../linking/values.ts";
import { takesImplementation } from "./calls.ts";
import type { Finding } from "./findings.ts";
import { handlerOf, methodsOfType } from "./members.ts";
import {
  MAY_NAME_CLIENT,
  servicesOfBase,
  servicesOfClient,
  servicesOfDescription,
  servicesOfRegistration,
} from "./stub-names.ts";
import { MOST_STEPS, Term } from "./term.ts";
import { textOf } from "./text.ts";

const GENERATED_FOLDER = /\/(gen-\w+|gen|generated|genproto|__generated__)\//;
const MAKES_CLIENT = /^(create(Promise|Callback|Http|WS)?Client|getService)$/;
/** Python's ways to call a method of a stub. */
const CALL_STYLES = new Set(["future", "with_call"]);
const MAY_REGISTER = /(Server|_to_server|Processor|Handler)$/;
const LONGEST_ORIGIN = 2000;

export class Stubs {
  private imports: string | undefined;

  constructor(
    private readonly resolver: Resolver,
    private readonly file: SourceFile,
    private readonly findings: Finding[],
  ) {}

  call(id: ExpressionId, name: string, callees: Values, from: number, line: number): void {
    if (MAY_REGISTER.test(name) || takesImplementation(name)) this.registration(this.term(id), name);
    let isUnknown = true;
    for (const callee of callees) {
      if (callee.kind !== "outside" || !callee.vague) isUnknown = false;
      const whole = this.wholeName(callee);
      if (!whole || !MAY_NAME_CLIENT.test(whole)) continue;
      const names = whole.split(".");
      if (CALL_STYLES.has(name)) names.pop();
      const method = names.pop() ?? "";
      if (this.addCall(servicesOfClient(names.join("."), callee.kind === "symbol"), method, whole, from, line)) return;
    }
    if (!isUnknown) return;
    const receiver = this.term(id).receiver;
    const [services, origin] = (receiver?.id && clientBehind(receiver)) || [];
    this.addCall(services, name, origin ?? "", from, line);
  }

  /** A type, or the implementation of a trait, whose bases may be generated. */
  type(scope: FileScope): void {
    const { resolver, file } = this;
    const { owner, data } = scope;
    const bases = (data.bases ?? (owner && resolver.project.header(owner).bases) ?? []).map((id) => this.term(id));
    for (const base of bases) {
      const types = resolver.instances(base.values).flatMap((type) => resolver.lineage(type));
      const names = types.length > 0 ? types.flatMap((type) => this.wholeName(type) ?? []) : [spelling(base)];
      for (const name of names) {
        const services = servicesOfBase(name);
        if (!services) continue;
        const methods = owner
          ? methodsOfType(resolver, { kind: "instance", symbol: owner })
          : [...scope.bindings].map(([method, [id]]) => [method, new Term(resolver, file, id ?? 0).symbol] as const);
        for (const [method, symbol] of methods) this.addHandler(services, method, name, symbol);
      }
    }
  }

  /** `@GrpcMethod("Heroes", "FindOne")`, where both default to the names in the code. */
  annotated(annotation: Term, method: Sym, className: string): void {
    const [service = className, name = method.name] = annotation.args.map(textOf);
    this.addHandler([service], name, "", method);
  }

  private registration(call: Term, name: string): void {
    const { args } = call;
    const [description, implementation] = args;
    if (takesImplementation(name)) {
      if (!description || !implementation) return;
      const named = description.name === "service" ? description.receiver : description;
      const services = servicesOfDescription(named?.name ?? "");
      if (services.length > 0) this.addImplementation(services, spelling(description), implementation);
      return;
    }
    const callee = call.callee.symbol;
    if (callee && !this.isGenerated(callee.file)) return;
    const origin = call.callee.values.flatMap((value) => this.wholeName(value) ?? [])[0] ?? spelling(call.callee);
    const services = servicesOfRegistration(name, () => origin.split(".").at(-2) ?? "");
    const given = name.startsWith("Register") ? args.at(-1) : description;
    if (services?.length && given) this.addImplementation(services, origin, given);
  }

  private addImplementation(services: string[], origin: string, implementation: Term): void {
    for (const [name, value] of implementation.entries) this.addHandler(services, name, origin, value.target());
    for (const value of implementation.values) {
      if (value.kind !== "instance" && value.kind !== "generic") continue;
      for (const [name, method] of methodsOfType(this.resolver, value)) this.addHandler(services, name, origin, method);
    }
  }

  private addHandler(services: string[], method: string, origin: string, symbol: Sym | undefined): void {
    const handler = handlerOf(symbol);
    if (!symbol || !handler || this.isGenerated(symbol.file)) return;
    this.findings.push({ kind: "stubHandler", services, method, origin: this.withImports(origin), handler });
  }

  private addCall(services: string[] | undefined, method: string, origin: string, from: number, line: number): boolean {
    if (services)
      this.findings.push({ kind: "stubCall", services, method, origin: this.withImports(origin), from, line });
    return services !== undefined;
  }

  /** The dotted name of something that lies outside or is generated. What people wrote is no stub, whatever its name. */
  private wholeName(value: Value): string | undefined {
    if (value.kind === "outside") return value.name;
    if (value.kind !== "symbol" && value.kind !== "instance") return undefined;
    const { file, index } = value.symbol;
    if (!this.isGenerated(file)) return undefined;
    const definition = file.facts.definitions[file.code.symbols[index]?.definition ?? -1];
    return definition && `${file.path.replace(/(\.\w+)+$/, "").replaceAll("/", ".")}.${definition.qualifiedName}`;
  }

  private isGenerated(file: SourceFile): boolean {
    return file !== this.file && isGenerated(this.resolver, file);
  }

  /** A line break parts the stub's own name from the weaker evidence of the file's imports and package. */
  private withImports(origin: string): string {
    const { expressions, scopes } = this.file.code;
    this.imports ??= [
      ...scopes.flatMap(({ kind, name }) => (kind === "namespace" && name) || []),
      ...expressions.flatMap((expression) => (expression[0] === Op.module ? expression[1] : [])),
    ]
      .join(" ")
      .slice(0, LONGEST_ORIGIN);
    return `${origin}\n${this.imports}`;
  }

  private term(id: ExpressionId): Term {
    return new Term(this.resolver, this.file, id);
  }
}

const inGeneratedFolder = new WeakMap<SourceFile, boolean>();

export function isGenerated({ project }: Resolver, file: SourceFile): boolean {
  if (!inGeneratedFolder.has(file)) inGeneratedFolder.set(file, GENERATED_FOLDER.test(file.path));
  return inGeneratedFolder.get(file) || project.isGenerated(file);
}

/** A name with its dots and the module that it was imported from. */
function spelling(term: Term, steps = MOST_STEPS): string {
  const { expression, file, receiver, name } = term;
  if (expression[0] === Op.module) return expression[1];
  if (steps === 0) return name;
  if (expression[0] === Op.instance) return spelling(term.at(expression[1]), steps - 1);
  if (receiver) return `${spelling(receiver, steps - 1)}.${name}`;
  const [bound] = (expression[0] === Op.name && term.resolver.project.bound(file.scope(expression[2]), name)) || [];
  return bound && term.at(bound).receiver ? spelling(term.at(bound), steps - 1) : name;
}

/** The services of a client that has no known type, by the way that it was made. */
function clientBehind(receiver: Term): [services: string[], origin: string] | undefined {
  let term: Term | undefined = receiver;
  for (let step = 0; term && step < MOST_STEPS; step++) {
    const { expression, isCall }: Term = term;
    if (expression[0] === Op.union) {
      term = term.at(expression.at(-1));
    } else if (isCall || expression[0] === Op.instance) {
      const made = madeClient(term);
      if (made) return made;
      const callee: Sym | undefined = term.callee.symbol;
      if (callee) term = isFunction(callee) ? term.valueOf(callee) : undefined;
      else term = servicesOfClient(`AClient.${term.name}`)?.[0] === "A" ? term.receiver : undefined;
    } else term = term.earlier;
  }
  return undefined;
}

function madeClient(term: Term): [services: string[], origin: string] | undefined {
  const { name, args } = term;
  const [first] = args;
  if (MAKES_CLIENT.test(name) && first) {
    const described = first.name === "Client" ? first.receiver : first;
    const service = name === "getService" && /^\w+$/.test(textOf(first)) ? textOf(first) : (described?.name ?? "");
    return /^[A-Z]/.test(service) ? [servicesOfDescription(service), spelling(first)] : undefined;
  }
  if (name === "promisify" || name === "promisifyAll") return first && clientBehind(first);
  if (term.expression[0] === Op.construct && args[1] && /cred/i.test(spelling(args[1])))
    return [servicesOfDescription(name), spelling(term)];
  if (!MAY_NAME_CLIENT.test(name) && !MAY_NAME_CLIENT.test(term.receiver?.name ?? "")) return undefined;
  const type = (term.isCall ? term.callee : term.at(term.expression[1] as ExpressionId)).symbol;
  if (type && !isGenerated(term.resolver, type.file)) return undefined;
  const origin = spelling(term.isCall ? term.callee : term);
  const services = servicesOfClient(origin);
  return services && [services, origin];
}
