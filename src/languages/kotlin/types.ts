// Reads Kotlin's types. Those that the JVM shares with Java get Java's names, so that overloads fit across both.
import { type ExpressionId, Flag, Meaning, UNKNOWN } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import { functionType, setBounds } from "../reading/typed.ts";
import type { NamedType, Type, TypeParameter } from "./syntax.ts";
import type { Token } from "./tokens.ts";

const PRIMITIVE = /^(Boolean|Byte|Char|Short|Int|Long|Float|Double)(Array)?$/;
const BOXES: Record<string, string> = { Int: "Integer", Char: "Character" };
const MUTABLE = /^Mutable(List|Set|Map|Collection|Iterable|Iterator)$/;

export class KotlinTypes {
  constructor(
    protected readonly b: Builder,
    protected readonly lineAt: (offset: number) => number,
  ) {}

  protected lineOf(token: Token): number {
    return this.lineAt(token.start);
  }

  protected valueOf(type: Type): ExpressionId {
    return this.b.instance(this.type(type));
  }

  protected type(type: Type): ExpressionId {
    if (type?.kind !== "function") return type ? this.namedType(type) : UNKNOWN;
    const { receiver, parameters, result } = type;
    const values = (receiver ? [receiver, ...parameters] : parameters).map((parameter) => this.valueOf(parameter));
    const symbol = functionType(this.b, values, this.valueOf(result));
    if (receiver) symbol.code.flags = Flag.extension;
    return symbol.expression;
  }

  private namedType({ parts, isNullable }: NamedType): ExpressionId {
    const { b } = this;
    let type = UNKNOWN;
    for (const [at, { name, args }] of parts.entries()) {
      // A class stands for its companion, whose members it shows.
      if (at > 0 && name.text === "Companion") continue;
      const named = () => (at > 0 ? b.member(type, name.text, Meaning.type) : b.name(name.text, Meaning.type));
      type = (at === 0 && this.builtin(name.text, isNullable)) || b.reference(named(), this.lineOf(name));
      type = this.withTypeArguments(type, args);
    }
    return type;
  }

  private builtin(name: string, isNullable = false): ExpressionId {
    const { b } = this;
    const [, primitive, array] = PRIMITIVE.exec(name) ?? [];
    if (!primitive) return MUTABLE.test(name) ? b.builtin(name.slice("Mutable".length)) : UNKNOWN;
    if (array) return b.index(b.builtin("Array"), [b.builtin(primitive.toLowerCase())]);
    return b.builtin(isNullable ? (BOXES[primitive] ?? primitive) : primitive.toLowerCase());
  }

  protected withTypeArguments(owner: ExpressionId, args: Type[]): ExpressionId {
    const types = args.map((argument) => this.type(argument));
    return types.length > 0 ? this.b.index(owner, types) : owner;
  }

  protected typeParameters(nodes: TypeParameter[]): void {
    const declared = nodes.map(({ name, bounds }) => [this.b.typeParameter(name), bounds] as const);
    for (const [parameter, bounds] of declared) {
      setBounds(
        this.b,
        parameter,
        bounds.map((bound) => this.type(bound)),
      );
    }
  }
}
