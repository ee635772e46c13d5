// Systems of several frameworks, through the index. Each fixture marks every edge of every operation.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parseMarked } from "./marks.ts";
import { edgesOfOperations, indexedInProcess } from "./support.ts";

const FOLDER = path.join(import.meta.dirname, "fixtures");
const DEFINITIONS = ["grpc", "openapi"].map((name) => `../../../src/wiring/frameworks/fixtures/${name}.txt`);

test.each([...readdirSync(FOLDER), ...DEFINITIONS])(
  "%s has the marked handlers and callers, and no others",
  async (name) => {
    const { files, marked } = parseMarked(readFileSync(path.join(FOLDER, name), "utf8"));
    const { ask } = await indexedInProcess(files);
    expect(await edgesOfOperations(ask, Object.keys(files))).toEqual(
      marked.filter((mark) => /^\S+ (handles|invokes)/.test(mark)),
    );
  },
);
