// Assembles the SIMD loops that src/models/embed/kernels.ts loads.
import { readFileSync, writeFileSync } from "node:fs";
import loadWabt from "wabt";

export default async function writeKernels(assets) {
  const source = "src/models/embed/kernels.wat";
  const module = (await loadWabt()).parseWat(source, readFileSync(source, "utf8"), { simd: true });
  writeFileSync(`${assets}/kernels.wasm`, module.toBinary({}).buffer);
}
