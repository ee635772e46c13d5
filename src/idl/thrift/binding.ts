export type BaseType = "bool" | "i8" | "i16" | "i32" | "i64" | "double" | "string" | "binary" | "uuid";

export type ThriftType =
  | { kind: BaseType }
  | { kind: "list" | "set"; item: ThriftType }
  | { kind: "map"; key: ThriftType; value: ThriftType }
  | { kind: "enum" | "struct"; name: string };

export interface ThriftField {
  id: number;
  name: string;
  type: ThriftType;
  required?: boolean;
  /** In the form of an argument. An `i64` that a number would round is a string. */
  default?: unknown;
}

export interface ThriftStruct {
  fields: ThriftField[];
  union?: boolean;
}

export interface ThriftTypes {
  structs: Record<string, ThriftStruct>;
  enums: Record<string, [name: string, value: number][]>;
}

/** How a tool's arguments become a Thrift call. */
export interface ThriftBinding extends ThriftTypes {
  service: string;
  method: string;
  oneway: boolean;
  parameters: ThriftField[];
  /** Absent for `void`. */
  returns?: ThriftType;
  throws: ThriftField[];
}

/** A map is a JSON object where its keys can be written as text, and otherwise a list of `{key, value}`. */
export function hasTextKeys({ key }: { key: ThriftType }): boolean {
  return !["list", "set", "map", "struct"].includes(key.kind);
}
