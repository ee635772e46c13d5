/** The bytes end before the value does. On a stream without frames, that only means that more are to come. */
export class CutShort extends Error {
  constructor() {
    super("it is cut short");
  }
}

/** Big-endian reading that never runs past the end. */
export class ByteReader {
  at = 0;

  constructor(readonly buffer: Buffer) {}

  get left(): number {
    return this.buffer.length - this.at;
  }

  /** Moves on by `count` bytes, and gives the offset of the first. */
  skip(count: number): number {
    if (count < 0) throw new Error("it has a negative length");
    if (count > this.left) throw new CutShort();
    this.at += count;
    return this.at - count;
  }

  uint(size: number): number {
    return this.buffer.readUIntBE(this.skip(size), size);
  }

  int(size: number): number {
    return this.buffer.readIntBE(this.skip(size), size);
  }

  bytes(count: number): Buffer {
    return this.buffer.subarray(this.skip(count), this.at);
  }

  /** Bytes that follow their length, which takes `size` bytes. */
  counted(size: number): Buffer {
    return this.bytes(this.uint(size));
  }
}

export class ByteWriter {
  #buffer = Buffer.allocUnsafe(256);
  #length = 0;

  /** Makes room for `count` bytes, which `fill` writes. */
  put(count: number, fill: (buffer: Buffer, offset: number) => void): this {
    if (this.#length + count > this.#buffer.length) {
      const larger = Buffer.allocUnsafe((this.#length + count) * 2);
      this.#buffer.copy(larger, 0, 0, this.#length);
      this.#buffer = larger;
    }
    fill(this.#buffer, this.#length);
    this.#length += count;
    return this;
  }

  uint(size: number, value: number): this {
    return this.put(size, (buffer, offset) => buffer.writeUIntBE(value, offset, size));
  }

  int(size: number, value: number): this {
    return this.put(size, (buffer, offset) => buffer.writeIntBE(value, offset, size));
  }

  bytes(bytes: Uint8Array): this {
    return this.put(bytes.length, (buffer, offset) => buffer.set(bytes, offset));
  }

  counted(size: number, content: Uint8Array | string): this {
    const bytes = typeof content === "string" ? Buffer.from(content) : content;
    return this.uint(size, bytes.length).bytes(bytes);
  }

  finish(): Buffer {
    return this.#buffer.subarray(0, this.#length);
  }
}
