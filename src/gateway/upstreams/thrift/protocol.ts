import type { ByteReader, ByteWriter } from "./bytes.ts";

/** What the wire says of a value's type. */
export type Tag =
  "bool" | "i8" | "i16" | "i32" | "i64" | "double" | "bytes" | "uuid" | "struct" | "map" | "set" | "list";

export const MESSAGE_TYPES = { call: 1, reply: 2, exception: 3, oneway: 4 } as const;

export interface MessageHeader {
  name: string;
  type: number;
  sequence: number;
}

export interface ProtocolWriter {
  message(header: MessageHeader): void;
  /** `previousId` is that of the field before it in the same struct, or 0. */
  field(tag: Tag, id: number, previousId: number): void;
  stop(): void;
  list(item: Tag, count: number): void;
  map(key: Tag, value: Tag, count: number): void;
  bool(value: boolean): void;
  integer(bytes: 1 | 2 | 4 | 8, value: bigint): void;
  double(value: number): void;
  bytes(value: Uint8Array): void;
}

export interface ProtocolReader {
  message(): MessageHeader;
  /** Undefined at the end of the struct. */
  field(previousId: number): { tag: Tag; id: number } | undefined;
  /** An empty list or map need not say its types. */
  list(): { count: number; item?: Tag };
  map(): { count: number; key?: Tag; value?: Tag };
  bool(): boolean;
  integer(bytes: 1 | 2 | 4): number;
  i64(): bigint;
  double(): number;
  bytes(): Buffer;
}

export interface Protocol {
  writer(output: ByteWriter): ProtocolWriter;
  reader(input: ByteReader): ProtocolReader;
}

/** The reverse of a protocol's table of type codes. */
export function tagFinder(codes: Record<Tag, number>): (code: number) => Tag {
  const tags = new Map(Object.entries(codes).map(([tag, code]) => [code, tag as Tag]));
  return (code) => {
    const tag = tags.get(code);
    if (!tag) throw new Error(`it has the unknown type code ${code}`);
    return tag;
  };
}
