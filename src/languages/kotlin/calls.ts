// Kotlin's names, calls and lambdas, all of which depend on the implicit receivers around them.
import { type ExpressionId, Flag, LAST_ARGUMENT, Meaning, Op, UNKNOWN } from "../code.ts";
import type { ScopeDraft, SymbolDraft } from "../reading/drafts.ts";
import { findLocal } from "../reading/scopes.ts";
import type { Argument, CallNode, LambdaNode, Node, Variable } from "./syntax.ts";
import type { Token } from "./tokens.ts";
import { KotlinTypes } from "./types.ts";

export interface Receiver {
  /** The name after `this@`. */
  label: string | undefined;
  value: ExpressionId;
  /** Set for a lambda, which has a receiver only if the function that it is passed to says so. */
  isUncertain?: boolean;
  /** Set for a class. */
  scope?: ScopeDraft;
}

const MOST_RECEIVERS = 12;
/** Reading a property may mean a Java getter, and writing it a setter. */
export const READ = Meaning.value | Meaning.type;
export const WRITTEN = Meaning.value;

/** How each of the standard scope functions passes its subject, and whether it gives the subject back. */
const SCOPE_FUNCTIONS = new Map<string, [passes: "it" | "this" | "nothing", returnsSubject: boolean]>([
  ["let", ["it", false]],
  ["use", ["it", false]],
  ["also", ["it", true]],
  ["takeIf", ["it", true]],
  ["takeUnless", ["it", true]],
  ["apply", ["this", true]],
  ["run", ["this", false]],
  ["with", ["this", false]],
  ["lazy", ["nothing", false]],
  ["synchronized", ["nothing", false]],
  ["withLock", ["nothing", false]],
]);

/** The receiver that each of the standard builders gives its lambda. */
const BUILDERS = new Map(
  Object.entries({
    StringBuilder: "buildString",
    List: "buildList",
    Set: "buildSet",
    Map: "buildMap",
    SequenceScope: "sequence",
    FlowCollector: "flow",
    CoroutineScope: "launch async runBlocking coroutineScope supervisorScope withContext withTimeout",
  }).flatMap(([type, names]) => names.split(" ").map((name) => [name, type] as const)),
);

export abstract class KotlinCalls extends KotlinTypes {
  /** The innermost comes last. */
  protected receivers: Receiver[] = [];

  protected abstract visit(node: Node | undefined): ExpressionId;
  /** Gives the value of the last one. */
  protected abstract statements(nodes: Node[]): ExpressionId;

  /** What `this` is, after a test of its type too. */
  protected thisValue(label?: string): ExpressionId {
    const { b, receivers } = this;
    if (label) return receivers.findLast((receiver) => receiver.label === label)?.value ?? UNKNOWN;
    const certain = receivers.findLastIndex(({ isUncertain }) => !isUncertain);
    const values = receivers.slice(Math.max(0, certain)).map(({ value }) => value);
    return values.length > 1 ? b.operator("first", b.tuple(values.reverse())) : (values[0] ?? UNKNOWN);
  }

  /** A name, or with `owner` a member, that may also mean an extension. */
  protected select(name: string, meaning: Meaning, owner?: ExpressionId): ExpressionId {
    const { b } = this;
    if (owner === undefined && findLocal(b.scope, name, meaning)) return b.name(name, meaning);
    const plain = owner === undefined ? b.name(name, meaning) : b.member(owner, name, meaning);
    const implicit = this.receivers.slice(-MOST_RECEIVERS).map(({ value }) => value);
    return b.add([Op.select, plain, b.name(`.${name}`, meaning), ...implicit.reverse()]);
  }

  protected read(name: Token, meaning: Meaning, owner?: ExpressionId): ExpressionId {
    const value = this.select(name.text, meaning, owner);
    const isLocal = owner === undefined && findLocal(this.b.scope, name.text, meaning);
    return isLocal ? value : this.b.reference(value, this.lineOf(name));
  }

  /** The call that an operator stands for. */
  protected operatorCall(owner: ExpressionId, name: string, args: ExpressionId[], at?: Token): ExpressionId {
    return owner && this.b.call(this.select(name, Meaning.function, owner), args, at ? this.lineOf(at) : 0);
  }

  protected arguments(args: Argument[] | undefined, label?: string): ExpressionId[] {
    return (args ?? []).map(({ name, value }) => {
      const built =
        name === LAST_ARGUMENT && value?.kind === "lambda" && !value.parameters && BUILDERS.get(label ?? "");
      const id =
        value?.kind === "lambda"
          ? this.lambda(value, label, undefined, built || undefined).expression
          : this.visit(value);
      return name ? this.b.named(name, id) : id;
    });
  }

  protected call(node: CallNode): ExpressionId {
    const { b } = this;
    const { callee } = node;
    if (callee.kind !== "name" && callee.kind !== "member")
      return b.call(this.visit(callee), this.arguments(node.args), 0);
    const { text } = callee.name;
    const owner = callee.kind === "member" ? this.visit(callee.owner) : undefined;
    const held = this.localFunction(text);
    if (held && (owner === undefined || (held.code.flags ?? 0) & Flag.extension)) {
      return b.call(held.expression, this.arguments(node.args), held.definition ? this.lineOf(callee.name) : 0);
    }
    // A local that holds no function does not hide a function of its name.
    const isHidden = owner === undefined && findLocal(b.scope, text, Meaning.value);
    const target = this.select(text, isHidden ? Meaning.function | Meaning.type : Meaning.any, owner);
    const make = (args: ExpressionId[]) =>
      b.call(this.withTypeArguments(target, node.typeArguments), args, this.lineOf(callee.name));
    return this.scopeFunction(text, owner, node.args, make) ?? make(this.arguments(node.args, text));
  }

  private localFunction(name: string): SymbolDraft | undefined {
    const { b } = this;
    if (!findLocal(b.scope, name, Meaning.value)) return undefined;
    let held = b.at(b.name(name, Meaning.value));
    if (held[0] === Op.instance) held = b.at(held[1]);
    const symbol = held[0] === Op.symbol ? b.symbols[held[1]] : undefined;
    return symbol?.kind === "function" ? symbol : undefined;
  }

  private scopeFunction(
    name: string,
    owner: ExpressionId | undefined,
    args: Argument[],
    make: (args: ExpressionId[]) => ExpressionId,
  ): ExpressionId | undefined {
    const [passes, returnsSubject] = SCOPE_FUNCTIONS.get(name) ?? [];
    const block = args.at(-1)?.value;
    const hasOwnSubject = name === "with";
    if (!passes || block?.kind !== "lambda" || (passes !== "nothing" && args.length !== (hasOwnSubject ? 2 : 1))) {
      return undefined;
    }
    const before = this.arguments(args.slice(0, -1));
    const subject = hasOwnSubject ? (before[0] as ExpressionId) : (owner ?? this.thisValue());
    const lambda = this.lambda(block, name, passes === "nothing" ? {} : { [passes]: subject });
    make([...before, this.b.named(LAST_ARGUMENT, lambda.expression)]);
    return returnsSubject ? subject : this.b.union(lambda.inferred);
  }

  /** `passed` is given when it is known here what the lambda receives, and `built` inside a standard builder. */
  protected lambda(
    node: LambdaNode,
    label?: string,
    passed?: { it?: ExpressionId; this?: ExpressionId },
    built?: string,
  ): SymbolDraft {
    const { b, receivers } = this;
    const symbol = b.anonymous("function", this.lineAt(node.start));
    symbol.code.parameters = [];
    b.open(symbol);
    if (!passed) {
      // A function of the project may have the name of a standard builder.
      const declared = b.add([Op.parameter, symbol.index, -1]);
      const value = built ? b.operator("first", b.tuple([declared, b.literal(built)])) : declared;
      this.receivers = [...receivers, { label, value, isUncertain: true }];
    } else if (passed.this !== undefined) this.receivers = [...receivers, { label, value: passed.this }];
    for (const { name, type } of node.parameters ?? []) {
      this.declare({ name }, b.parameter("", this.valueOf(type) || passed?.it));
    }
    if (!node.parameters && (!passed || passed.it !== undefined)) {
      b.parameter(built && findLocal(b.scope, "it", Meaning.value) ? "" : "it", passed?.it, "optional");
    }
    b.returns(this.statements(node.statements));
    this.receivers = receivers;
    b.close();
    return symbol;
  }

  protected declare({ name, type }: Variable, given: ExpressionId): void {
    const value = this.valueOf(type) || given;
    if (value !== given) this.b.expect(given, value);
    if (!Array.isArray(name)) this.b.declare(name.text, this.b.declaredOrInitial(value, given), true);
    else
      for (const [at, part] of name.entries()) this.declare(part, this.operatorCall(value, `component${at + 1}`, []));
  }
}
