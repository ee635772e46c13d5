import { isExactNumber, isJsonObject } from "../../../base/json.ts";
import { hasTextKeys, type ThriftStruct, type ThriftType, type ThriftTypes } from "../../../idl/thrift/binding.ts";
import { bytesOfBase64, pathTo, wrongArgument } from "../failures.ts";
import type { ByteWriter } from "./bytes.ts";
import type { Protocol, ProtocolWriter, Tag } from "./protocol.ts";

export const INTEGER_BYTES = { i8: 1, i16: 2, i32: 4, i64: 8 } as const;
export const MAX_DEPTH = 256;

export function tagOfType({ kind }: ThriftType): Tag {
  if (kind === "string" || kind === "binary") return "bytes";
  return kind === "enum" ? "i32" : kind;
}

/** Writes JSON values as Thrift values, and refuses one that does not fit with its path. */
export class Encoder {
  readonly wire: ProtocolWriter;

  constructor(
    private readonly types: ThriftTypes,
    protocol: Protocol,
    private readonly output: ByteWriter,
  ) {
    this.wire = protocol.writer(output);
  }

  struct({ fields, union }: ThriftStruct, value: unknown, path: string, depth = 0): void {
    if (!isJsonObject(value)) throw wrongArgument(path, "expected an object");
    if (depth > MAX_DEPTH) throw wrongArgument(path.slice(0, 200), `is nested over ${MAX_DEPTH} deep`);
    if (union && Object.values(value).filter((member) => member !== null).length !== 1) {
      throw wrongArgument(path, `needs exactly one of ${fields.map(({ name }) => name).join(", ")}`);
    }
    const unknown = Object.keys(value).find((key) => !fields.some(({ name }) => name === key));
    if (unknown !== undefined) throw wrongArgument(pathTo(path, unknown), "is unknown");
    let previousId = 0;
    for (const field of fields) {
      const member =
        (Object.hasOwn(value, field.name) ? value[field.name] : null) ?? (union ? null : field.default) ?? null;
      if (member === null && field.required && !union) throw wrongArgument(pathTo(path, field.name), "is required");
      if (member === null) continue;
      this.wire.field(tagOfType(field.type), field.id, previousId);
      this.#value(field.type, member, pathTo(path, field.name), depth + 1);
      previousId = field.id;
    }
    this.wire.stop();
  }

  #value(type: ThriftType, value: unknown, path: string, depth: number): void {
    const expected = (what: string) => wrongArgument(path, `expected ${what}`);
    switch (type.kind) {
      case "struct":
        this.struct(this.types.structs[type.name] ?? { fields: [] }, value, path, depth);
        break;
      case "map":
        this.#map(type, value, path, depth);
        break;
      case "list":
      case "set":
        if (!Array.isArray(value)) throw expected("a list");
        this.wire.list(tagOfType(type.item), value.length);
        for (const [index, item] of value.entries()) this.#value(type.item, item, pathTo(path, index), depth + 1);
        break;
      case "enum": {
        const members = this.types.enums[type.name] ?? [];
        const number = members.find(([name]) => name === value)?.[1] ?? value;
        this.#integer(4, number, () => expected(`one of ${members.map(([name]) => name).join(", ")}`));
        break;
      }
      case "bool":
        if (typeof value !== "boolean") throw expected("true or false");
        this.wire.bool(value);
        break;
      case "double": {
        const text = isExactNumber(value) ? value.rawJSON : value;
        const isNumeric = typeof text === "string" && (text === "NaN" || (text.trim() && !Number.isNaN(Number(text))));
        if (typeof text !== "number" && !isNumeric) throw expected("a number");
        this.wire.double(Number(text));
        break;
      }
      case "string":
      case "binary":
        if (typeof value !== "string") throw expected("a string");
        this.wire.bytes(type.kind === "string" ? Buffer.from(value) : bytesOfBase64(value, path));
        break;
      case "uuid":
        if (typeof value !== "string" || !/^[\da-f]{8}(-?[\da-f]{4}){4}[\da-f]{8}$/i.test(value))
          throw expected("a UUID");
        this.output.bytes(Buffer.from(value.replaceAll("-", ""), "hex"));
        break;
      default:
        this.#integer(INTEGER_BYTES[type.kind], value, () => expected(`an integer that fits an ${type.kind}`));
    }
  }

  #integer(bytes: 1 | 2 | 4 | 8, value: unknown, fault: () => Error): void {
    // A plain number past 2^53 has been rounded on its way here.
    let digits = isExactNumber(value) ? value.rawJSON : value;
    if (Number.isSafeInteger(value)) digits = String(value);
    if (typeof digits !== "string" || !/^-?\d{1,19}$/.test(digits)) throw fault();
    const integer = BigInt(digits);
    if (BigInt.asIntN(bytes * 8, integer) !== integer) throw fault();
    this.wire.integer(bytes, integer);
  }

  #map(type: ThriftType & { kind: "map" }, value: unknown, path: string, depth: number): void {
    const keyOf = (text: string) => (type.key.kind === "bool" && /^(true|false)$/.test(text) ? text === "true" : text);
    let entries: { key: unknown; value: unknown; at: string }[];
    if (hasTextKeys(type) && isJsonObject(value)) {
      entries = Object.entries(value).map(([key, inner]) => ({ key: keyOf(key), value: inner, at: pathTo(path, key) }));
    } else if (Array.isArray(value) && value.every(isJsonObject)) {
      entries = value.map((entry, index) => ({ key: entry.key, value: entry.value, at: pathTo(path, index) }));
    } else throw wrongArgument(path, `expected ${hasTextKeys(type) ? "an object" : "a list of {key, value}"}`);
    this.wire.map(tagOfType(type.key), tagOfType(type.value), entries.length);
    for (const entry of entries) {
      this.#value(type.key, entry.key, entry.at, depth + 1);
      this.#value(type.value, entry.value, entry.at, depth + 1);
    }
  }
}
