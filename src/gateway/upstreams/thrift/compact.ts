import { type Protocol, tagFinder } from "./protocol.ts";

const CODES = {
  bool: 1,
  i8: 3,
  i16: 4,
  i32: 5,
  i64: 6,
  double: 7,
  bytes: 8,
  list: 9,
  set: 10,
  map: 11,
  struct: 12,
  uuid: 13,
};
/** A field of type bool has its value in its type code. */
const TRUE = 1;
const FALSE = 2;
const PROTOCOL_ID = 0x82;
const VERSION = 1;
const findTag = tagFinder(CODES);
const tagOf = (code: number) => findTag(code === FALSE ? TRUE : code);

export const compactProtocol: Protocol = {
  writer(output) {
    const varint = (value: number | bigint) => {
      let rest = BigInt(value);
      for (; rest > 127n; rest >>= 7n) output.uint(1, Number(rest & 127n) | 128);
      output.uint(1, Number(rest));
    };
    const zigzag = (value: bigint) => varint((value << 1n) ^ (value >> 63n));
    const bytes = (value: Uint8Array) => {
      varint(value.length);
      output.bytes(value);
    };
    const fieldHeader = (code: number, id: number, previousId: number) => {
      const isNear = id > previousId && id - previousId <= 15;
      output.uint(1, isNear ? ((id - previousId) << 4) | code : code);
      if (!isNear) zigzag(BigInt(id));
    };
    let boolField: [id: number, previousId: number] | undefined;
    return {
      message({ name, type, sequence }) {
        output.uint(1, PROTOCOL_ID).uint(1, (type << 5) | VERSION);
        varint(sequence);
        bytes(Buffer.from(name));
      },
      field(tag, id, previousId) {
        if (tag === "bool") boolField = [id, previousId];
        else fieldHeader(CODES[tag], id, previousId);
      },
      stop: () => output.uint(1, 0),
      list(item, count) {
        output.uint(1, (Math.min(count, 15) << 4) | CODES[item]);
        if (count >= 15) varint(count);
      },
      map(key, value, count) {
        varint(count);
        if (count > 0) output.uint(1, (CODES[key] << 4) | CODES[value]);
      },
      bool(value) {
        if (boolField) fieldHeader(value ? TRUE : FALSE, ...boolField);
        else output.uint(1, value ? TRUE : FALSE);
        boolField = undefined;
      },
      integer: (size, value) => (size === 1 ? output.int(1, Number(value)) : zigzag(value)),
      double: (value) => output.put(8, (buffer, at) => buffer.writeDoubleLE(value, at)),
      bytes,
    };
  },

  reader(input) {
    const varint = () => {
      for (let value = 0, shift = 0; shift < 35; shift += 7) {
        const byte = input.uint(1);
        value |= (byte & 127) << shift;
        if (byte < 128) return value;
      }
      throw new Error("it has an overlong number");
    };
    const zigzag = () => {
      const value = varint();
      return (value >>> 1) ^ -(value & 1);
    };
    let boolInField: boolean | undefined;
    return {
      message() {
        if (input.uint(1) !== PROTOCOL_ID) throw new Error("it is no message of the compact protocol");
        return { type: input.uint(1) >> 5, sequence: varint(), name: String(input.bytes(varint())) };
      },
      field(previousId) {
        const byte = input.uint(1);
        if (byte === 0) return undefined;
        const tag = tagOf(byte & 15);
        if (tag === "bool") boolInField = (byte & 15) === TRUE;
        return { tag, id: byte >> 4 ? previousId + (byte >> 4) : zigzag() };
      },
      list() {
        const byte = input.uint(1);
        const count = byte >> 4 === 15 ? varint() : byte >> 4;
        return count === 0 ? { count } : { count, item: tagOf(byte & 15) };
      },
      map() {
        const count = varint();
        if (count === 0) return { count };
        const byte = input.uint(1);
        return { count, key: tagOf(byte >> 4), value: tagOf(byte & 15) };
      },
      bool() {
        const value = boolInField ?? input.uint(1) === TRUE;
        boolInField = undefined;
        return value;
      },
      integer: (size) => (size === 1 ? input.int(1) : zigzag()),
      i64() {
        for (let value = 0n, shift = 0n; shift < 70n; shift += 7n) {
          const byte = input.uint(1);
          value |= BigInt(byte & 127) << shift;
          if (byte < 128) return BigInt.asIntN(64, (value >> 1n) ^ -(value & 1n));
        }
        throw new Error("it has an overlong number");
      },
      double: () => input.buffer.readDoubleLE(input.skip(8)),
      bytes: () => input.bytes(varint()),
    };
  },
};
