// Parses Kotlin's declarations. The tree-sitter grammar is not used, since it silently reads an annotated class as
// an expression and `f<T>(x)` as two comparisons.
import { ExpressionParser } from "./parse-expressions.ts";
import type {
  Application,
  ClassNode,
  FunctionNode,
  KotlinFile,
  Modifiers,
  Node,
  Parameter,
  PropertyNode,
  Type,
} from "./syntax.ts";
import { type Token, tokenize } from "./tokens.ts";

const MODIFIERS = new Set(
  `public private protected internal abstract final open override sealed data enum annotation inner value companion
  const lateinit inline infix operator suspend tailrec external expect actual vararg noinline crossinline`.split(/\s+/),
);

class KotlinParser extends ExpressionParser {
  /** The name of the class whose members are being read. */
  private inClass: Token | undefined;

  file(): KotlinFile {
    const annotations = this.peek(1).word === "file" ? this.annotationsBeforePackage() : [];
    const packageName = this.take("package") ? this.dottedName().map(({ text }) => text) : [];
    const statements: Node[] = [];
    let overflow: RangeError | undefined;
    try {
      for (this.statements(statements); this.token.kind !== "end"; this.statements(statements)) {
        this.fail();
        this.advance();
      }
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      overflow = error;
    }
    return { annotations, packageName: packageName.join("."), statements, errorAt: this.errorAt, overflow };
  }

  private annotationsBeforePackage(): Application[] {
    const annotations = this.annotations();
    // With no header, these annotations run on into those of the first declaration.
    if (!this.is("package") && !this.is("import")) this.moveTo(0);
    return annotations;
  }

  private dottedName(): Token[] {
    const parts = [this.name()];
    while (this.peek(1).kind === "name" && this.take(".")) parts.push(this.name());
    return parts;
  }

  private modifiers(): Modifiers {
    const modifiers: Modifiers = { first: this.token, start: this.token.start, words: [], annotations: [] };
    for (;;) {
      const next = this.peek(1);
      const isModifier = MODIFIERS.has(this.token.word) || (this.is("fun") && next.word === "interface");
      if (this.is("@")) {
        modifiers.annotations.push(...this.annotations());
        if (modifiers.words.length === 0) modifiers.start = this.token.start;
      } else if (
        isModifier &&
        (next.kind === "name" || next.word === "@") &&
        !(next.startsLine && /^(value|data)$/.test(this.token.word))
      ) {
        modifiers.words.push(this.advance().word);
      } else if (this.is("context") && next.word === "(" && this.declaresContext()) {
        this.advance();
        this.typesInParentheses();
      } else return modifiers;
    }
  }

  private declaresContext(): boolean {
    const { word } = this.peek(this.pastTypes((end) => end === ")") ?? 1);
    return MODIFIERS.has(word) || word === "fun" || word === "@";
  }

  /** Parses with modifiers, and goes back to where it began if that gives nothing. */
  private modified<T>(parse: (modifiers: Modifiers) => T | undefined): T | undefined {
    const start = this.at;
    const node = parse(this.modifiers());
    if (!node) this.moveTo(start);
    return node;
  }

  protected declaration(): Node | undefined {
    return this.token.kind === "name" || this.is("@")
      ? this.modified((modifiers) => this.declared(modifiers))
      : undefined;
  }

  private declared(modifiers: Modifiers): Node | undefined {
    const next = this.peek(1);
    switch (this.token.word) {
      case "class":
      case "interface":
        return this.class(modifiers);
      case "object":
        return next.kind === "name" || modifiers.words.includes("companion") ? this.class(modifiers) : undefined;
      case "fun":
        return this.function(modifiers);
      case "val":
      case "var":
        return this.property(modifiers);
      case "constructor":
        return this.inClass && next.word === "(" ? this.function(modifiers) : undefined;
      case "init":
        return this.inClass && next.word === "{" && this.take("init") ? this.block() : undefined;
      case "typealias": {
        this.advance();
        const name = this.name();
        const typeParameters = this.typeParameters();
        this.expect("=");
        const type = this.type();
        return { kind: "alias", modifiers, name, typeParameters, type, signatureEnd: this.end, end: this.end };
      }
      case "import": {
        if (next.kind !== "name" || !this.take("import")) return undefined;
        const parts = this.dottedName();
        return { kind: "import", parts, alias: this.take(".") || this.take("as") ? this.advance().text : undefined };
      }
      default:
        return undefined;
    }
  }

  protected anonymous(): Node | undefined {
    return this.is("fun") ? this.function(this.modifiers()) : this.class(this.modifiers());
  }

  /** Of what has been read. */
  private get end(): number {
    return this.peek(-1).end;
  }

  private class(modifiers: Modifiers): ClassNode {
    const keyword = this.advance().word;
    const name = this.token.kind === "name" && !this.token.startsLine ? this.advance() : undefined;
    const typeParameters = this.typeParameters();
    if (keyword === "class") this.modified(() => this.take("constructor") || undefined);
    const parameters = keyword === "class" && this.is("(") ? this.parameters() : undefined;
    const bases: Application[] = [];
    for (let more = this.take(":"); more; more = this.take(",")) {
      const type = this.type();
      const args = this.isOnLine("(") && this.take("(") ? this.arguments(")") : undefined;
      bases.push({ type, args, delegate: this.take("by") ? this.nested(() => this.expression(), false) : undefined });
    }
    this.constraints(typeParameters);
    const signatureEnd = this.end;
    const members = this.members(name ?? modifiers.first, modifiers.words.includes("enum")) ?? [];
    return {
      kind: "class",
      keyword,
      modifiers,
      name,
      typeParameters,
      parameters,
      bases,
      members,
      signatureEnd,
      end: this.end,
    };
  }

  private members(owner: Token, hasEntries: boolean): Node[] | undefined {
    if (!this.take("{")) return undefined;
    const outer = this.inClass;
    this.inClass = owner;
    const members: Node[] = [];
    while (hasEntries && (this.token.kind === "name" || this.is("@"))) {
      const modifiers = this.modifiers();
      const name = this.name();
      const args = this.take("(") ? this.arguments(")") : undefined;
      const signatureEnd = this.end;
      const own = this.members(name, false);
      members.push({
        kind: "entry",
        modifiers,
        name,
        args,
        members: own,
        typeParameters: [],
        signatureEnd,
        end: this.end,
      });
      if (!this.take(",")) break;
    }
    this.nested(() => this.statements(members));
    this.expect("}");
    this.inClass = outer;
    return members;
  }

  private parameters(): Parameter[] {
    this.expect("(");
    return this.list(")", () => {
      const modifiers = this.modifiers();
      if (this.is("val") || this.is("var")) modifiers.words.push(this.advance().word);
      const name = this.name();
      const type = this.optionalType();
      const initial = this.take("=") ? this.nested(() => this.expression()) : undefined;
      return { modifiers, name, type, initial, end: this.end };
    });
  }

  /** `name`, or `Receiver.name`, which reads as a type up to its last part. */
  private receiverAndName(): [Type, Token | undefined] {
    if (this.is("(") && ![".", "?", "?."].includes(this.peek(this.pastTypes((word) => word === ")") ?? 0).word)) {
      return [undefined, undefined];
    }
    const type = this.is("(") ? this.typesInParentheses()[0] : this.namedType();
    const isNullable = this.take("?") || this.is("?.");
    if (isNullable && type?.kind === "named") type.isNullable = true;
    if (this.take(".") || this.take("?.")) return [type, this.is("(") ? undefined : this.name()];
    if (type?.kind !== "named") return [type, undefined];
    const name = type.parts.pop()?.name;
    return [type.parts.length > 0 ? type : undefined, name];
  }

  /** Also a constructor, a getter or a setter, whose name is its keyword. */
  private function(modifiers: Modifiers): FunctionNode {
    const keyword = this.advance();
    const typeParameters = this.typeParameters();
    const [receiver, name] = keyword.word === "fun" ? this.receiverAndName() : [undefined, keyword];
    const parameters = this.parameters();
    const signatureEnd = this.end;
    const common = { kind: "function", modifiers, name, receiver, typeParameters, parameters } as const;
    const node: FunctionNode = { ...common, result: undefined, body: undefined, signatureEnd, end: 0 };
    if (keyword.word === "constructor" && this.take(":")) {
      const target = this.advance();
      this.expect("(");
      node.delegation = { target, args: this.arguments(")") };
    } else {
      node.result = this.optionalType();
      this.constraints(typeParameters);
      node.signatureEnd = this.end;
    }
    const outer = this.inClass;
    this.inClass = undefined;
    if (this.take("=")) node.body = this.nested(() => this.expression());
    else if (this.is("{")) node.body = this.block();
    this.inClass = outer;
    node.end = this.end;
    return node;
  }

  private property(modifiers: Modifiers): PropertyNode {
    this.advance();
    const typeParameters = this.typeParameters();
    const [receiver, written] = this.receiverAndName();
    const { name, type } = written ? { name: written, type: this.optionalType() } : this.variable();
    this.constraints(typeParameters);
    const signatureEnd = this.end;
    const isDelegated = this.take("by");
    const initial = isDelegated || this.take("=") ? this.nested(() => this.expression()) : undefined;
    const accessors: FunctionNode[] = [];
    for (let accessor = this.accessor(); accessor; accessor = this.accessor())
      if (accessor !== true) accessors.push(accessor);
    const common = { kind: "property", modifiers, typeParameters, receiver, name, type } as const;
    return { ...common, initial, isDelegated, accessors, signatureEnd, end: this.end };
  }

  /** True for one without a body, as in `private set`. */
  private accessor(): FunctionNode | true | undefined {
    if (this.is(";") && !this.peek(1).startsLine) this.advance();
    return this.modified((modifiers) => {
      if (!this.is("get") && !this.is("set")) return undefined;
      const isGetter = this.is("get") && this.peek(2).word === ")";
      if ((isGetter || this.is("set")) && this.isAccessor()) return this.function(modifiers);
      return modifiers.first !== this.token && this.take(this.token.word) ? true : undefined;
    });
  }
}

export const parseKotlin = (text: string): KotlinFile => new KotlinParser(tokenize(text)).file();
