import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { contentHash } from "../../base/hash.ts";

interface TensorHeader {
  dtype: string;
  shape: number[];
  data_offsets: [start: number, end: number];
}

const MAX_HEADER_BYTES = 2 ** 20;
const SAMPLE_BYTES = 2 ** 16;
const HALF_SCALES = Float32Array.from({ length: 64 }, (_, bits) => (bits > 31 ? -1 : 1) * 2 ** ((bits & 31 || 1) - 25));

const DECODERS: Record<string, { bytes: number; decode(buffer: ArrayBuffer): ArrayLike<number> }> = {
  F64: { bytes: 8, decode: (buffer) => new Float64Array(buffer) },
  F32: { bytes: 4, decode: (buffer) => new Float32Array(buffer) },
  F16: { bytes: 2, decode: (buffer) => fromHalves(new Uint16Array(buffer)) },
  I64: { bytes: 8, decode: (buffer) => Array.from(new BigInt64Array(buffer), Number) },
  I32: { bytes: 4, decode: (buffer) => new Int32Array(buffer) },
  I8: { bytes: 1, decode: (buffer) => new Int8Array(buffer) },
};

/** A .safetensors file that is read a row at a time, so that a large model costs only the rows in use. */
export class Safetensors {
  /** Tells this file's content from another model's. */
  readonly fingerprint: string;
  readonly #descriptor: number;
  readonly #tensors: Record<string, TensorHeader | undefined>;
  readonly #dataStart: number;

  constructor(file: string) {
    this.#descriptor = openSync(file, "r");
    try {
      const { size } = fstatSync(this.#descriptor);
      const headerBytes = Number(new BigUint64Array(this.#read(0, 8))[0]);
      if (headerBytes === 0 || headerBytes > Math.min(size - 8, MAX_HEADER_BYTES)) throw new Error("it has no header");
      this.#tensors = JSON.parse(Buffer.from(this.#read(8, headerBytes)).toString());
      this.#dataStart = 8 + headerBytes;
      const end = this.#dataStart + Math.max(...Object.values(this.#tensors).map((one) => one?.data_offsets?.[1] ?? 0));
      if (size < end) throw new Error(`it has ${size} of its ${end} bytes`);
      const samples = [0, size >>> 1].map((position) => Buffer.from(this.#read(position, SAMPLE_BYTES)));
      this.fingerprint = contentHash(Buffer.concat(samples));
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Undefined when there is no such tensor of a known type. */
  shape(name: string): number[] | undefined {
    const tensor = this.#tensors[name];
    return tensor && DECODERS[tensor.dtype] && tensor.shape;
  }

  row(name: string, index: number): ArrayLike<number> | undefined {
    const tensor = this.#tensors[name];
    const decoder = tensor && DECODERS[tensor.dtype];
    if (!decoder || index >= (tensor.shape[0] ?? 0)) return undefined;
    const rowBytes = (tensor.shape[1] ?? 1) * decoder.bytes;
    return decoder.decode(this.#read(this.#dataStart + tensor.data_offsets[0] + index * rowBytes, rowBytes));
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  #read(position: number, length: number): ArrayBuffer {
    const bytes = new Uint8Array(length);
    readSync(this.#descriptor, bytes, 0, length, position);
    return bytes.buffer;
  }
}

function fromHalves(halves: Uint16Array): Float32Array {
  const floats = new Float32Array(halves.length);
  for (let index = 0; index < halves.length; index++) {
    const half = halves[index] as number;
    floats[index] = ((half & 1023) + (half & 0x7c00 ? 1024 : 0)) * (HALF_SCALES[half >>> 10] as number);
  }
  return floats;
}
