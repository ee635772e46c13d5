import { exactNumber, isExactNumber, type JsonObject } from "../../../base/json.ts";
import { hasTextKeys, type ThriftStruct, type ThriftType, type ThriftTypes } from "../../../idl/thrift/binding.ts";
import { type ByteReader, CutShort } from "./bytes.ts";
import { INTEGER_BYTES, MAX_DEPTH, tagOfType } from "./encode.ts";
import type { Protocol, ProtocolReader, Tag } from "./protocol.ts";

const NO_FIELDS: ThriftStruct = { fields: [] };

/** Reads Thrift values as JSON values. What the definition does not know is read past, as generated code does. */
export class Decoder {
  readonly wire: ProtocolReader;

  constructor(
    private readonly types: ThriftTypes,
    protocol: Protocol,
    private readonly input: ByteReader,
  ) {
    this.wire = protocol.reader(input);
  }

  struct({ fields, union }: ThriftStruct, depth = 0): JsonObject {
    const members = new Map<string, unknown>();
    for (let header = this.wire.field(0); header; header = this.wire.field(header.id)) {
      const { id, tag } = header;
      const field = fields.find((known) => known.id === id);
      const value = this.#value(tag, field?.type, depth + 1);
      if (field) members.set(field.name, value);
    }
    for (const field of union ? [] : fields) {
      if (members.has(field.name)) continue;
      if ("default" in field)
        members.set(field.name, field.type.kind === "i64" ? exactNumber(String(field.default)) : field.default);
      else if (field.required) throw new Error(`it lacks the required field ${field.name}`);
    }
    return Object.fromEntries(members);
  }

  #value(tag: Tag, type: ThriftType | undefined, depth: number): unknown {
    if (depth > MAX_DEPTH) throw new Error(`it is nested over ${MAX_DEPTH} deep`);
    // To leave the value out, as generated code does, would pass off a wrong definition as an empty field.
    if (type && tagOfType(type) !== tag && !("item" in type && (tag === "list" || tag === "set"))) {
      throw new Error(`it has ${tag} where the definition has ${"name" in type ? type.name : type.kind}`);
    }
    switch (tag) {
      case "struct":
        return this.struct((type?.kind === "struct" && this.types.structs[type.name]) || NO_FIELDS, depth);
      case "list":
      case "set": {
        const { count, item = "bool" } = this.wire.list();
        return this.#repeat(count, () => this.#value(item, type && "item" in type ? type.item : undefined, depth + 1));
      }
      case "map":
        return this.#map(type?.kind === "map" ? type : undefined, depth + 1);
      case "bool":
        return this.wire.bool();
      case "i64":
        return exactNumber(this.wire.i64());
      case "double": {
        const number = this.wire.double();
        return Number.isFinite(number) ? number : String(number);
      }
      case "bytes":
        return this.wire.bytes().toString(type?.kind === "binary" ? "base64" : "utf8");
      case "uuid":
        return this.input
          .bytes(16)
          .toString("hex")
          .replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
      default: {
        const number = this.wire.integer(INTEGER_BYTES[tag]);
        const members = type?.kind === "enum" ? this.types.enums[type.name] : undefined;
        return members?.find(([, value]) => value === number)?.[0] ?? number;
      }
    }
  }

  #map(type: (ThriftType & { kind: "map" }) | undefined, depth: number): unknown {
    const { count, key = "bool", value = "bool" } = this.wire.map();
    const entries = this.#repeat(count, () => ({
      key: this.#value(key, type?.key, depth),
      value: this.#value(value, type?.value, depth),
    }));
    if (!type || !hasTextKeys(type)) return entries;
    return Object.fromEntries(
      entries.map((entry) => [isExactNumber(entry.key) ? entry.key.rawJSON : entry.key, entry.value]),
    );
  }

  #repeat<Item>(count: number, read: () => Item): Item[] {
    if (count < 0) throw new Error("it has a negative count");
    // Every item takes a byte at least, so a false count never gets its memory.
    if (count > this.input.left) throw new CutShort();
    return Array.from({ length: count }, read);
  }
}
