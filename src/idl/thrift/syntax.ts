// A Thrift file as it is written, with names not yet resolved.

export interface TypeName {
  /** A base type, `list`, `set`, `map`, or a declared name. */
  name: string;
  parameters: TypeName[];
  line: number;
}

export type Constant = { line: number } & (
  | { kind: "number" | "string" | "name"; text: string }
  | { kind: "list"; items: Constant[] }
  | { kind: "map"; entries: [Constant, Constant][] }
);

export interface Named {
  name: string;
  doc: string;
  line: number;
  firstLine: number;
}

export interface FieldSyntax extends Named {
  id: number;
  type: TypeName;
  presence: "required" | "optional" | "default";
  default?: Constant;
}

export interface FunctionSyntax extends Named {
  lastLine: number;
  oneway: boolean;
  returns: TypeName;
  parameters: FieldSyntax[];
  throws: FieldSyntax[];
  annotations: Map<string, string>;
}

export interface ServiceSyntax extends Named {
  kind: "service";
  lastLine: number;
  extends?: string;
  functions: FunctionSyntax[];
}

export type Declaration =
  | ServiceSyntax
  | (Named & { kind: "typedef"; type: TypeName })
  | (Named & { kind: "const"; type: TypeName; value: Constant })
  | (Named & { kind: "enum"; values: (Named & { value: number })[] })
  | (Named & { kind: "struct" | "union" | "exception"; fields: FieldSyntax[] });

export interface ThriftFile {
  name: string;
  includes: { path: string; alias: string; line: number }[];
  namespaces: Map<string, string>;
  declarations: Map<string, Declaration>;
}

function typeText({ name, parameters }: TypeName): string {
  return parameters.length > 0 ? `${name}<${parameters.map(typeText).join(", ")}>` : name;
}

export function signatureOf({ oneway, returns, name, parameters }: FunctionSyntax): string {
  const list = parameters.map((parameter) => `${typeText(parameter.type)} ${parameter.name}`).join(", ");
  return `${oneway ? "oneway " : ""}${typeText(returns)} ${name}(${list})`;
}

/** An integer literal: decimal, hexadecimal or binary, with a sign. */
export function integerOf(text: string): bigint | undefined {
  const [, sign, digits] = /^([+-]?)(0x[\da-f]{1,16}|0b[01]{1,64}|\d{1,20})$/i.exec(text) ?? [];
  return digits === undefined ? undefined : BigInt(digits) * (sign === "-" ? -1n : 1n);
}
