import { formatOf } from "./formats.ts";
import { outlineOpenApi } from "./openapi/outline.ts";
import { DefinitionError } from "./operation.ts";
import type { Outline } from "./outline.ts";
import { outlineProto } from "./protobuf/outline.ts";
import { outlineThrift } from "./thrift/outline.ts";

const READERS = { openapi: outlineOpenApi, protobuf: outlineProto, thrift: outlineThrift };

/** What one file declares, or undefined if it is no API definition. A broken one has a `problem` and nothing else. */
export function outline(fileName: string, text: string): Outline | undefined {
  const format = formatOf(fileName, text);
  if (!format) return undefined;
  try {
    return READERS[format]({ name: fileName, text });
  } catch (error) {
    if (!(error instanceof DefinitionError)) throw error;
    const problem = { line: error.line, reason: error.reason };
    return { format, package: "", options: {}, imports: [], services: [], operations: [], problem };
  }
}
