import { isJsonObject, type JsonObject, withRoundedNumbers } from "../../../base/json.ts";
import { objectOf, textOf } from "../../../base/json-values.ts";
import type { Annotations, Api, Operation } from "../../../idl/operation.ts";
import { normalizeSchema } from "../../../idl/tool-schema.ts";

const HINTS = ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"];
const OWN_FIELDS = "_fields_";

export interface NativeBinding {
  /** The server's own key for each argument that needed another. */
  renamed?: Record<string, string>;
  /** Not published, but part of what is approved. */
  outputSchema?: unknown;
}

/** A server's tools as it listed them. An odd one is skipped, and the rest work. */
export function nativeTools(listed: readonly unknown[]): Omit<Api<NativeBinding>, "description"> {
  const operations = new Map<string, Operation<NativeBinding>>();
  const skipped = [];
  for (const [index, tool] of listed.map((item) => objectOf(withRoundedNumbers(item))).entries()) {
    const name = typeof tool.name === "string" ? tool.name : "";
    if (name === "") skipped.push({ operation: `tool ${index + 1}`, reason: "it has no name" });
    else if (operations.has(name))
      skipped.push({ operation: name, reason: "it is listed twice; the first one counts" });
    else operations.set(name, operationOf(name, tool));
  }
  return { operations: [...operations.values()], skipped };
}

function operationOf(name: string, tool: JsonObject): Operation<NativeBinding> {
  const given = objectOf(tool.annotations);
  const title = textOf(tool.title) || textOf(given.title);
  const hints = HINTS.filter((hint) => typeof given[hint] === "boolean").map((hint) => [hint, given[hint]]);
  const annotations: Annotations = { ...(title && { title }), ...Object.fromEntries(hints) };
  const { taskSupport } = objectOf(tool.execution);
  const { schema, renamed } = normalizeSchema(tool.inputSchema);
  if (schema.properties?._fields) {
    const { _fields, ...others } = schema.properties;
    schema.properties = { ...others, [OWN_FIELDS]: _fields };
    schema.required &&= schema.required.map((key) => (key === "_fields" ? OWN_FIELDS : key));
    renamed[OWN_FIELDS] = "_fields";
  }
  return {
    name,
    operation: name,
    description: textOf(tool.description) || title,
    access: annotations.readOnlyHint === true && annotations.destructiveHint !== true ? "read" : "write",
    inputSchema: schema,
    annotations,
    ...(isJsonObject(tool._meta) && Object.keys(tool._meta).length > 0 && { _meta: tool._meta }),
    ...((taskSupport === "optional" || taskSupport === "required") && { taskSupport }),
    binding: {
      ...(Object.keys(renamed).length > 0 && { renamed }),
      ...(isJsonObject(tool.outputSchema) && { outputSchema: tool.outputSchema }),
    },
  };
}

export function nativeArguments({ renamed }: NativeBinding, args: JsonObject): JsonObject {
  if (!renamed) return args;
  const keys = new Map(Object.entries(renamed));
  return Object.fromEntries(Object.entries(args).map(([key, value]) => [keys.get(key) ?? key, value]));
}
