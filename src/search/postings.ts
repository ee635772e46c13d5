import { withRoom } from "../base/word-table.ts";

// A segment's postings are sorted by term and cut into blocks by the term's highest bits. A block holds, for each
// term, its hash and the size of its list (4 bytes each), then for each posting the step from the passage before
// (7 bits to a byte) and the posting's low byte.

const POSTINGS_PER_BLOCK = 1024;
const BLOCKS_PER_SEGMENT = 2 ** 20;
const HEADER_BYTES = 8;
const RADIX_BITS = 11;

function blockBits(size: number): number {
  return Math.min(20, Math.max(1, Math.ceil(Math.log2(size / POSTINGS_PER_BLOCK))));
}

/** The row that holds a term in a segment of `size` postings. */
export function blockId(segment: number, size: number, term: number): number {
  return segment * BLOCKS_PER_SEGMENT + (term >>> (32 - blockBits(size)));
}

/** The first id of a segment's blocks, and the first past them. */
export function blockRange(segment: number): [number, number] {
  return [segment * BLOCKS_PER_SEGMENT, (segment + 1) * BLOCKS_PER_SEGMENT];
}

/** Takes pairs of a term and a posting, each term's in the order of their passages, and spoils them. */
export function* encodeBlocks(segment: number, unsorted: Uint32Array): Generator<[id: number, block: Buffer]> {
  const pairs = sortByTerm(unsorted);
  const shift = 32 - blockBits(pairs.length / 2);
  let bytes = new Uint8Array(2 ** 16);
  for (let start = 0, end = 0; start < pairs.length; start = end) {
    const bucket = (pairs[start] as number) >>> shift;
    while (end < pairs.length && (pairs[end] as number) >>> shift === bucket) end += 2;
    bytes = withRoom(bytes, (end - start) * 7);
    yield [segment * BLOCKS_PER_SEGMENT + bucket, Buffer.from(bytes.subarray(0, encode(pairs, start, end, bytes)))];
  }
}

function encode(pairs: Uint32Array, start: number, end: number, bytes: Uint8Array): number {
  const view = new DataView(bytes.buffer);
  let size = 0;
  for (let at = start; at < end; ) {
    const term = pairs[at] as number;
    const header = size;
    size += HEADER_BYTES;
    for (let previous = 0; at < end && pairs[at] === term; at += 2) {
      const posting = pairs[at + 1] as number;
      let step = (posting >>> 8) - previous;
      previous = posting >>> 8;
      for (; step > 127; step >>>= 7) bytes[size++] = step | 128;
      bytes[size++] = step;
      bytes[size++] = posting;
    }
    view.setUint32(header, term, true);
    view.setUint32(header + 4, size - header - HEADER_BYTES, true);
  }
  return size;
}

/** Calls `visit` with each term of a block and its encoded list. */
export function forEachList(block: ArrayBuffer, visit: (term: number, start: number, end: number) => void): void {
  const view = new DataView(block);
  for (let header = 0; header < block.byteLength; ) {
    const start = header + HEADER_BYTES;
    const end = start + view.getUint32(header + 4, true);
    visit(view.getUint32(header, true), start, end);
    header = end;
  }
}

export function decodeList(bytes: Uint8Array, start: number, end: number): Uint32Array {
  const postings = new Uint32Array((end - start) >>> 1);
  let count = 0;
  for (let at = start, passage = 0; at < end; ) {
    for (let shift = 0, byte = 128; byte > 127; shift += 7) {
      byte = bytes[at++] as number;
      passage += (byte & 127) << shift;
    }
    postings[count++] = (passage << 8) | (bytes[at++] as number);
  }
  return postings.subarray(0, count);
}

/** A radix sort, which keeps the order of equal terms. */
function sortByTerm(pairs: Uint32Array): Uint32Array {
  let from = pairs;
  let to: Uint32Array = new Uint32Array(pairs.length);
  for (let shift = 0; shift < 32; shift += RADIX_BITS) {
    distribute(from, to, shift);
    [from, to] = [to, from];
  }
  return from;
}

function distribute(from: Uint32Array, to: Uint32Array, shift: number): void {
  const mask = 2 ** RADIX_BITS - 1;
  const places = new Uint32Array(mask + 2);
  for (let at = 0; at < from.length; at += 2) {
    const next = (((from[at] as number) >>> shift) & mask) + 1;
    places[next] = (places[next] as number) + 2;
  }
  for (let digit = 1; digit <= mask; digit++) places[digit] = (places[digit] as number) + (places[digit - 1] as number);
  for (let at = 0; at < from.length; at += 2) {
    const term = from[at] as number;
    const digit = (term >>> shift) & mask;
    const place = places[digit] as number;
    places[digit] = place + 2;
    to[place] = term;
    to[place + 1] = from[at + 1] as number;
  }
}
