// Calls of generated clients, and the handlers behind generated servers, whether or not the generated code is there.
import { type Expression, type ExpressionId, Op } from "../../languages/code.ts";
import type { FileScope, LinkedSymbol, Resolver, SourceFile, Value, Values } from "../../languages/linking/model.ts";
import { ANY_SERVICE, type Finding } from "../findings.ts";
import { takesImplementation } from "./calls.ts";
import { handlerOf, methodsOfType } from "./members.ts";
import {
  MAY_NAME_CLIENT,
  servicesOfBase,
  servicesOfClient,
  servicesOfDescription,
  servicesOfRegistration,
} from "./stub-names.ts";
import { clientBehind, isGenerated, NAMED_LIKE_A_CLIENT, spelling } from "./stub-origins.ts";
import { Term } from "./term.ts";
import { textOf } from "./text.ts";

/** Other ways to call a method of a stub. */
const CALL_STYLES = new Set(["future", "with_call", "bind"]);
const IMPORTS_STUBS = /grpc|_pb2?\b|proto|thrift|ttypes/i;
const LONGEST_ORIGIN = 2000;

/** An import, or a string as in `include_proto!("shop.v1")` and `load("cart.proto")`. */
const namesPackage = (expression: Expression): boolean =>
  expression[0] === Op.module || (expression[0] === Op.string && /^[\w/.]*[a-z]\.[a-z]\w*$/.test(expression[1]));

export const mayRegister = (name: string): boolean =>
  /(Server|_to_server|Processor|Handler)$/.test(name) || takesImplementation(name);

export class Stubs {
  private readonly generated = new Map<SourceFile, boolean>();
  private imports: string | undefined;

  constructor(
    private readonly resolver: Resolver,
    private readonly file: SourceFile,
    private readonly findings: Finding[],
  ) {}

  call(id: ExpressionId, name: string, callees: Values, from: number, line: number): void {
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
    const { receiver } = this.term(id);
    // Python's absent modules keep their names, so only a client that was passed in is left to find.
    if (!receiver?.id || (this.file.language.name === "python" && !NAMED_LIKE_A_CLIENT.test(receiver.name))) return;
    const [services, origin] = clientBehind(receiver) ?? [];
    const mayBeStub = !services && NAMED_LIKE_A_CLIENT.test(receiver.name) && IMPORTS_STUBS.test(this.withImports(""));
    this.addCall(mayBeStub ? [ANY_SERVICE] : services, name, origin ?? "", from, line);
  }

  /** A type, or the implementation of a trait, whose bases may be generated. */
  type(scope: FileScope): void {
    const { resolver, file } = this;
    const { owner, data } = scope;
    const bases = (data.bases ?? (owner && resolver.project.header(owner).bases) ?? []).map((id) => this.term(id));
    for (const base of bases) {
      const types = resolver.instances(base.values).flatMap((type) => resolver.lineage(type));
      const names = types.flatMap((type) => this.wholeName(type) ?? []);
      // In `Greeter.GreeterBase`, the absent outer class may have a namesake in the project.
      if (!base.symbol && !names.some(servicesOfBase)) names.push(spelling(base));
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

  /** Go's `func New() pb.CartServer { return &server{} }`, where nothing else says what `server` implements. */
  constructions(): void {
    const { code } = this.file;
    const results = new Map<number | undefined, [services: string[], origin: string]>();
    for (const { definition, value } of code.symbols) {
      const result = this.term(value ?? 0);
      if (!result.name.endsWith("Server") || this.file.facts.definitions[definition ?? -1]?.kind !== "function")
        continue;
      const [origin = ""] = result.values.flatMap((type) => this.wholeName(type) ?? []);
      const services = servicesOfBase(origin);
      if (services) results.set(definition, [services, origin]);
    }
    for (let at = 0; results.size > 0 && at < code.uses.length; at += 4) {
      const [made, result] = [this.term(code.uses[at + 1] as ExpressionId), results.get(code.uses[at + 2])];
      if (result && made.expression[0] === Op.construct) this.addImplementation(...result, made);
    }
  }

  /** `@GrpcMethod("Heroes", "FindOne")`, where both default to the names in the code. */
  annotated(annotation: Term, method: LinkedSymbol, className: string): void {
    const [service = className, name = method.name] = annotation.args.map(textOf);
    this.addHandler([service], name, "", method);
  }

  registration(call: Term): void {
    const { name, args } = call;
    const [description, implementation] = args;
    if (takesImplementation(name)) {
      if (!description || !implementation) return;
      const named = description.name === "service" ? description.receiver : description;
      const services = servicesOfDescription(named?.name ?? "");
      const origin = description.typeNames[0] ?? spelling(description);
      if (services.length > 0) this.addImplementation(services, origin, implementation);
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

  private addHandler(services: string[], method: string, origin: string, symbol: LinkedSymbol | undefined): void {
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
    let answer = this.generated.get(file);
    if (answer === undefined) {
      answer = file !== this.file && isGenerated(this.resolver, file);
      this.generated.set(file, answer);
    }
    return answer;
  }

  /** A line break parts the stub's own name from the weaker evidence of the file's imports and package. */
  private withImports(origin: string): string {
    const { expressions, scopes } = this.file.code;
    this.imports ??= [
      ...scopes.flatMap(({ kind, name }) => (kind === "namespace" && name) || []),
      ...expressions.flatMap((expression) => (namesPackage(expression) ? (expression[1] as string) : [])),
    ]
      .join(" ")
      .slice(0, LONGEST_ORIGIN);
    return `${origin}\n${this.imports}`;
  }

  private term(id: ExpressionId): Term {
    return new Term(this.resolver, this.file, id);
  }
}
