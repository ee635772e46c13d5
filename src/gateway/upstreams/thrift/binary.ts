import { type Protocol, tagFinder } from "./protocol.ts";

const CODES = {
  bool: 2,
  i8: 3,
  double: 4,
  i16: 6,
  i32: 8,
  i64: 10,
  bytes: 11,
  struct: 12,
  map: 13,
  set: 14,
  list: 15,
  uuid: 16,
};
const VERSION = 0x8001;
const MAX_NAME_BYTES = 1024;
const tagOf = tagFinder(CODES);

export const binaryProtocol: Protocol = {
  writer: (output) => ({
    message: ({ name, type, sequence }) => output.uint(2, VERSION).uint(2, type).counted(4, name).int(4, sequence),
    field: (tag, id) => output.uint(1, CODES[tag]).int(2, id),
    stop: () => output.uint(1, 0),
    list: (item, count) => output.uint(1, CODES[item]).int(4, count),
    map: (key, value, count) => output.uint(1, CODES[key]).uint(1, CODES[value]).int(4, count),
    bool: (value) => output.uint(1, Number(value)),
    integer: (bytes, value) =>
      bytes === 8 ? output.put(8, (buffer, at) => buffer.writeBigInt64BE(value, at)) : output.int(bytes, Number(value)),
    double: (value) => output.put(8, (buffer, at) => buffer.writeDoubleBE(value, at)),
    bytes: (value) => output.counted(4, value),
  }),

  reader: (input) => ({
    message() {
      const first = input.uint(4);
      if (first >>> 16 === VERSION)
        return { type: first & 0xff, name: String(input.counted(4)), sequence: input.int(4) };
      if (first > MAX_NAME_BYTES) throw new Error("it is no message of the binary protocol");
      // Old servers send no version, and begin with the name.
      return { name: String(input.bytes(first)), type: input.uint(1), sequence: input.int(4) };
    },
    field() {
      const code = input.uint(1);
      return code === 0 ? undefined : { tag: tagOf(code), id: input.int(2) };
    },
    list() {
      const item = input.uint(1);
      const count = input.int(4);
      return count === 0 ? { count } : { count, item: tagOf(item) };
    },
    map() {
      const key = input.uint(1);
      const value = input.uint(1);
      const count = input.int(4);
      return count === 0 ? { count } : { count, key: tagOf(key), value: tagOf(value) };
    },
    bool: () => input.uint(1) !== 0,
    integer: (bytes) => input.int(bytes),
    i64: () => input.buffer.readBigInt64BE(input.skip(8)),
    double: () => input.buffer.readDoubleBE(input.skip(8)),
    bytes: () => input.bytes(input.int(4)),
  }),
};
