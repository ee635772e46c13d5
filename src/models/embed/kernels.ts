import { readFileSync } from "node:fs";
import { builtFile } from "../../base/installation.ts";

/** See kernels.wat. */
export interface Kernels {
  memory: WebAssembly.Memory;
  sum(list: number, listEnd: number, rowSize: number, out: number): void;
  dots(query: number, row: number, end: number, width: number, out: number): void;
}

const PAGE_BYTES = 65_536;
/** Growing is slow, and pages that are never touched cost nothing. */
const SPARE_PAGES = 128;

let compiled: WebAssembly.Module | undefined;

/** The loops, with a memory of their own. */
export function newKernels(): Kernels {
  compiled ??= new WebAssembly.Module(readFileSync(builtFile("assets/kernels.wasm")));
  return new WebAssembly.Instance(compiled).exports as unknown as Kernels;
}

/** The memory, at least `bytes` long. Views from before this call may be void. */
export function memoryOf({ memory }: Kernels, bytes: number): ArrayBuffer {
  const missing = bytes - memory.buffer.byteLength;
  if (missing > 0) memory.grow(Math.ceil(missing / PAGE_BYTES) + SPARE_PAGES);
  return memory.buffer;
}

/** Dimensions are padded with zeros to the width that the loops need. */
export function paddedWidth(dimensions: number): number {
  return Math.ceil(dimensions / 16) * 16;
}
