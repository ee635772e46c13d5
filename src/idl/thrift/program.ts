import { DefinitionError } from "../operation.ts";
import type { BaseType, ThriftField, ThriftType } from "./binding.ts";
import { hasTextKeys } from "./binding.ts";
import {
  type Constant,
  type Declaration,
  type FieldSyntax,
  integerOf,
  type ThriftFile,
  type TypeName,
} from "./syntax.ts";

const BASE_TYPES: ReadonlyMap<string, BaseType> = new Map([
  ...(["bool", "i8", "i16", "i32", "i64", "double", "string", "binary", "uuid"] as const).map(
    (name) => [name, name] as const,
  ),
  ["byte", "i8"],
]);
const MAX_DEPTH = 64;
/** Typedefs and constants that name each other can double in size with every line. */
const MAX_EXPANSION = 20_000;

export interface Scope extends ThriftFile {
  /** What its types' names begin with: nothing for the main file. */
  prefix: string;
  included: Map<string, Scope>;
}

export interface Found<Kind extends Declaration["kind"] = Declaration["kind"]> {
  scope: Scope;
  declaration: Declaration & { kind: Kind };
}

export function lookUp(from: Scope, name: string): Found | undefined {
  const dot = name.lastIndexOf(".");
  const scope = from.declarations.has(name) ? from : from.included.get(name.slice(0, Math.max(dot, 0)));
  const declaration = scope?.declarations.get(name) ?? scope?.declarations.get(name.slice(dot + 1));
  return scope && declaration && { scope, declaration };
}

/** Resolves the names in a Thrift file and its includes. */
export class Program {
  readonly structs = new Map<string, Found<"struct" | "union" | "exception">>();
  readonly enums = new Map<string, Found<"enum">>();
  readonly #fields = new Map<FieldSyntax, ThriftField>();
  #steps = 0;

  field(scope: Scope, syntax: FieldSyntax): ThriftField {
    let field = this.#fields.get(syntax);
    if (!field) {
      const { id, name, presence } = syntax;
      const type = this.type(scope, syntax.type);
      const value = syntax.default && this.#value(scope, syntax.default, type, 0);
      field = {
        id,
        name,
        type,
        ...(presence === "required" && { required: true }),
        ...(syntax.default && { default: value }),
      };
      this.#fields.set(syntax, field);
    }
    return field;
  }

  type(scope: Scope, written: TypeName): ThriftType {
    this.#steps = 0;
    return this.#type(scope, written, 0);
  }

  #type(scope: Scope, { name, parameters, line }: TypeName, depth: number): ThriftType {
    this.#step(scope, line, depth);
    const base = BASE_TYPES.get(name);
    if (base) return { kind: base };
    const [first, second] = parameters.map((parameter) => this.#type(scope, parameter, depth + 1));
    if (first)
      return second
        ? { kind: "map", key: first, value: second }
        : { kind: name === "set" ? "set" : "list", item: first };

    const found = lookUp(scope, name);
    if (!found || found.declaration.kind === "const" || found.declaration.kind === "service") {
      throw new DefinitionError(scope.name, line, `the type ${name} is neither declared nor included`);
    }
    const { scope: home, declaration } = found;
    if (declaration.kind === "typedef") return this.#type(home, declaration.type, depth + 1);
    const id = home.prefix + declaration.name;
    if (declaration.kind === "enum") this.enums.set(id, { scope: home, declaration });
    else this.structs.set(id, { scope: home, declaration });
    return { kind: declaration.kind === "enum" ? "enum" : "struct", name: id };
  }

  /** A constant in the form that an argument of this type has. */
  #value(scope: Scope, constant: Constant, type: ThriftType, depth: number): unknown {
    this.#step(scope, constant.line, depth);
    const inner = (child: Constant, childType: ThriftType) => this.#value(scope, child, childType, depth + 1);
    const misfit = () =>
      new DefinitionError(scope.name, constant.line, `this value is no ${"name" in type ? type.name : type.kind}`);
    if (constant.kind === "list" || constant.kind === "map") {
      const entries = constant.kind === "map" ? constant.entries : [];
      const items = constant.kind === "list" ? constant.items : [];
      if ("item" in type && entries.length === 0) return items.map((item) => inner(item, type.item));
      if (items.length > 0) throw misfit();
      if (type.kind === "map") {
        const pairs = entries.map(([key, value]) => ({ key: inner(key, type.key), value: inner(value, type.value) }));
        return hasTextKeys(type) ? Object.fromEntries(pairs.map(({ key, value }) => [key, value])) : pairs;
      }
      const struct = type.kind === "struct" && this.structs.get(type.name);
      if (!struct) throw misfit();
      const members = entries.map(([key, value]) => {
        const field = struct.declaration.fields.find(({ name }) => "text" in key && key.text === name);
        if (!field) throw misfit();
        return [field.name, inner(value, this.#type(struct.scope, field.type, depth + 1))];
      });
      return Object.fromEntries(members);
    }

    const found = constant.kind === "name" ? lookUp(scope, constant.text) : undefined;
    if (found?.declaration.kind === "const") return this.#value(found.scope, found.declaration.value, type, depth + 1);
    const value =
      constant.kind === "string" ? textValue(constant.text, type) : this.#numberValue(scope, constant, type);
    if (value === undefined) throw misfit();
    return value;
  }

  #numberValue(scope: Scope, { kind, text }: { kind: string; text: string }, type: ThriftType): unknown {
    const dot = text.lastIndexOf(".");
    const own = type.kind === "enum" ? this.enums.get(type.name)?.declaration : undefined;
    const owner = (kind === "name" && lookUp(scope, text.slice(0, Math.max(dot, 0)))?.declaration) || own;
    const member = owner?.kind === "enum" ? owner.values.find(({ name }) => name === text.slice(dot + 1)) : undefined;
    const digits = text.replace(/^true$/, "1").replace(/^false$/, "0");
    const integer = member ? BigInt(member.value) : integerOf(digits);
    if (type.kind === "double") return Number.isFinite(Number(integer ?? text)) ? Number(integer ?? text) : undefined;
    if (integer === undefined) return undefined;
    if (type.kind === "bool") return integer !== 0n;
    if (own) return own.values.find(({ value }) => value === Number(integer))?.name ?? Number(integer);
    if (!/^i\d/.test(type.kind)) return undefined;
    return Number.isSafeInteger(Number(integer)) ? Number(integer) : String(integer);
  }

  #step(scope: Scope, line: number, depth: number): void {
    if (depth <= MAX_DEPTH && ++this.#steps <= MAX_EXPANSION) return;
    throw new DefinitionError(scope.name, line, "this typedef or constant refers to itself, or expands too far");
  }
}

function textValue(text: string, { kind }: ThriftType): string | undefined {
  if (kind === "binary") return Buffer.from(text).toString("base64");
  return kind === "string" || kind === "uuid" ? text : undefined;
}
