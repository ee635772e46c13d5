import { DefinitionError, type DefinitionFile } from "../operation.ts";
import {
  type Constant,
  type Declaration,
  type FieldSyntax,
  type FunctionSyntax,
  integerOf,
  type Named,
  type ThriftFile,
  type TypeName,
} from "./syntax.ts";
import { type Token, tokenize } from "./tokens.ts";

const MAX_DEPTH = 64;
const CONTAINERS = new Map([
  ["list", 1],
  ["set", 1],
  ["map", 2],
]);

export function parseThrift(file: DefinitionFile): ThriftFile {
  return new Parser(file).file();
}

class Parser {
  readonly #name: string;
  readonly #tokens: Token[];
  #at = 0;

  constructor(file: DefinitionFile) {
    this.#name = file.name;
    this.#tokens = tokenize(file);
  }

  file(): ThriftFile {
    const file: ThriftFile = { name: this.#name, includes: [], namespaces: new Map(), declarations: new Map() };
    const declarations: Declaration[] = [];
    while (this.#token().kind !== "end") {
      if (this.#accept("include")) {
        const named = this.#token().kind === "name" ? this.#next().text : undefined;
        const { text: path, line } = this.#take("string", "a file's name in quotes");
        file.includes.push({ path, line, alias: named ?? path.replace(/^.*[/\\]|\.\w+$/g, "") });
      } else if (this.#accept("cpp_include")) this.#take("string", "a file's name in quotes");
      else if (this.#accept("namespace")) {
        const language = this.#accept("*") ? "*" : this.#take("name", "a language").text;
        let namespace = this.#token().kind === "string" ? this.#next().text : this.#take("name", "a namespace").text;
        while (this.#accept("-")) namespace += `-${this.#take("name", "a namespace").text}`;
        file.namespaces.set(language, namespace);
      } else declarations.push(this.#declaration());
      this.#finish();
    }
    this.#checkUnique(declarations, ({ name }) => name);
    return { ...file, declarations: new Map(declarations.map((declaration) => [declaration.name, declaration])) };
  }

  #declaration(): Declaration {
    const first = this.#next();
    const kind = first.kind === "name" ? first.text : "";
    if (kind === "typedef") return { kind, type: this.#type(), ...this.#named(first) };
    if (kind === "const") {
      const head = { type: this.#type(), ...this.#named(first) };
      this.#expect("=");
      return { kind, ...head, value: this.#constant() };
    }
    if (kind === "enum") return { kind, ...this.#named(first), values: this.#enumValues() };
    if (kind === "struct" || kind === "union" || kind === "exception") {
      const named = this.#named(first);
      this.#accept("xsd_all");
      return { kind, ...named, fields: this.#fields("{", "}") };
    }
    if (kind !== "service") throw this.#unexpected("a declaration, such as struct or service", first);
    const named = this.#named(first);
    const parent = this.#accept("extends") ? this.#take("name", "a service").text : undefined;
    const functions = this.#list("{", "}", () => this.#function());
    this.#checkUnique(functions, ({ name }) => name);
    return { kind, ...named, extends: parent, functions, lastLine: this.#token(-1).line };
  }

  #enumValues(): (Named & { value: number })[] {
    let value = -1;
    const values = this.#list("{", "}", () => {
      const named = this.#named(this.#token());
      value = this.#accept("=") ? this.#integer(2 ** 31) : value + 1;
      this.#finish(named);
      return { ...named, value };
    });
    this.#checkUnique(values, ({ name }) => name);
    return values;
  }

  #function(): FunctionSyntax {
    const first = this.#token();
    const oneway = this.#accept("oneway") || this.#accept("async");
    // Facebook's dialect says before the type what Apache's says in an annotation.
    const qualifier = ["readonly", "idempotent"].find((word) => this.#accept(word));
    const returns = this.#type();
    const named = this.#named(first);
    const parameters = this.#fields("(", ")");
    const throws = this.#accept("throws") ? this.#fields("(", ")") : [];
    const annotations = this.#finish(named);
    if (qualifier) annotations.set(qualifier, "1");
    if (oneway && (returns.name !== "void" || throws.length > 0)) {
      throw new DefinitionError(this.#name, named.line, `${named.name} is oneway, so it can neither return nor throw`);
    }
    return { ...named, oneway, returns, parameters, throws, annotations, lastLine: this.#token(-1).line };
  }

  #fields(open: string, close: string): FieldSyntax[] {
    let implicitId = 0;
    const fields = this.#list(open, close, (): FieldSyntax => {
      const first = this.#token();
      const id = first.kind === "number" ? this.#integer(2 ** 15) : --implicitId;
      if (first.kind === "number") this.#expect(":");
      const presence = (["required", "optional"] as const).find((word) => this.#accept(word)) ?? "default";
      const type = this.#type();
      this.#accept("&");
      const named = this.#named(first);
      const value = this.#accept("=") ? this.#constant() : undefined;
      this.#accept("xsd_optional");
      this.#accept("xsd_nillable");
      this.#finish(named);
      return { ...named, id, presence, type, default: value };
    });
    this.#checkUnique(fields, ({ name }) => name);
    this.#checkUnique(fields, ({ id }) => `the id ${id}`);
    return fields;
  }

  #type(depth = 0): TypeName {
    const { text: name, line } = this.#take("name", "a type");
    this.#checkDepth(depth);
    const count = CONTAINERS.get(name) ?? 0;
    const skipCppType = () => count > 0 && this.#accept("cpp_type") && this.#take("string", "a C++ type");
    skipCppType();
    const parameters = Array.from({ length: count }, (_, index) => {
      this.#expect(index === 0 ? "<" : ",");
      return this.#type(depth + 1);
    });
    if (count > 0) this.#expect(">");
    skipCppType();
    this.#annotations();
    return { name, parameters, line };
  }

  #constant(depth = 0): Constant {
    const { kind, text, line } = this.#token();
    this.#checkDepth(depth);
    if (kind === "number" || kind === "string" || kind === "name") return { kind, text: this.#next().text, line };
    const item = () => this.#constant(depth + 1);
    if (text === "[") return { kind: "list", items: this.#list("[", "]", item), line };
    if (text !== "{") throw this.#unexpected("a value");
    const entry = (): [Constant, Constant] => {
      const key = item();
      this.#expect(":");
      return [key, item()];
    };
    return { kind: "map", entries: this.#list("{", "}", entry), line };
  }

  #annotations(): Map<string, string> {
    if (this.#token().kind !== "symbol" || this.#token().text !== "(") return new Map();
    const annotation = (): [string, string] => {
      const { text } = this.#take("name", "an annotation");
      if (!this.#accept("=")) return [text, "1"];
      return [text, this.#token().kind === "symbol" ? this.#take("string", "a value").text : this.#next().text];
    };
    return new Map(this.#list("(", ")", annotation));
  }

  /** Reads what may follow any member. A comment at the end of its line documents one that has none above. */
  #finish(member?: Named): Map<string, string> {
    const annotations = this.#annotations();
    this.#separator();
    if (member) member.doc ||= this.#token(-1).remark ?? "";
    return annotations;
  }

  #separator(): boolean {
    return this.#accept(",") || this.#accept(";");
  }

  #list<Item>(open: string, close: string, read: () => Item): Item[] {
    this.#expect(open);
    const items: Item[] = [];
    while (!this.#accept(close)) {
      if (this.#token().kind === "end") throw this.#unexpected(`"${close}"`);
      items.push(read());
      this.#separator();
    }
    return items;
  }

  #named({ comment, line: start }: Token): Named {
    const { text: name, line } = this.#take("name", "a name");
    return { name, line, doc: comment?.text ?? "", firstLine: comment?.line ?? start };
  }

  #integer(bound: number): number {
    const token = this.#take("number", "a whole number");
    const value = Number(integerOf(token.text));
    if (value >= -bound && value < bound) return value;
    throw this.#unexpected(`a whole number below ${bound}`, token);
  }

  #checkUnique<Item extends Named>(items: readonly Item[], keyOf: (item: Item) => string): void {
    const seen = new Set<string>();
    for (const item of items) {
      if (seen.has(keyOf(item))) throw new DefinitionError(this.#name, item.line, `${keyOf(item)} is declared twice`);
      seen.add(keyOf(item));
    }
  }

  #checkDepth(depth: number): void {
    if (depth > MAX_DEPTH) throw new DefinitionError(this.#name, this.#token().line, `nested over ${MAX_DEPTH} deep`);
  }

  #token(offset = 0): Token {
    return this.#tokens[Math.min(this.#at + offset, this.#tokens.length - 1)] as Token;
  }

  #next(): Token {
    const token = this.#token();
    this.#at++;
    return token;
  }

  #accept(text: string): boolean {
    const matches = this.#token().text === text && this.#token().kind !== "string";
    if (matches) this.#at++;
    return matches;
  }

  #expect(text: string): void {
    if (!this.#accept(text)) throw this.#unexpected(`"${text}"`);
  }

  #take(kind: Token["kind"], what: string): Token {
    if (this.#token().kind !== kind) throw this.#unexpected(what);
    return this.#next();
  }

  #unexpected(expected: string, { kind, text, line } = this.#token()): DefinitionError {
    const found = kind === "end" ? "the end of the file" : JSON.stringify(text.slice(0, 60));
    return new DefinitionError(this.#name, line, `expected ${expected}, but found ${found}`);
  }
}
