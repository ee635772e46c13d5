import path from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";

/** Reads the first of these files with one of the readers, which finds the others as its imports. */
export function readFiles(read, files) {
  const fileNamed = (name) =>
    Object.hasOwn(files, name)
      ? { name, text: typeof files[name] === "string" ? files[name] : JSON.stringify(files[name], null, 2) }
      : undefined;
  const readImport = async (reference, from) => fileNamed(path.posix.join(path.posix.dirname(from), reference));
  return read(fileNamed(Object.keys(files)[0]), readImport);
}

/** A second validator's check of a tool's arguments. It throws on a faulty schema or a dangling reference. */
export const validatorOf = ({ inputSchema }) =>
  new Ajv2020({ strict: false, validateFormats: false }).compile(inputSchema);

/** A fuzzed parser's cap on memory. Each test file has a process of its own, and the test's time-out caps the time. */
export const FUZZ_MEMORY_MB = 600;
export const peakMemoryMb = () => process.resourceUsage().maxRSS / 1024;
