import type { Definitions } from "../definitions.ts";
import type { JsonSchema } from "../schema.ts";
import { argumentKey, type ObjectShape, objectShape, toolSchema } from "../tool-schema.ts";
import type { HttpBinding } from "./binding.ts";
import type { Body } from "./body.ts";
import type { Parameter } from "./parameters.ts";

/** The gateway's own argument, which every tool takes. */
const RESERVED = "_fields";

interface Argument {
  name: string;
  in: string;
  required: boolean;
  schema: JsonSchema;
}

function wholeBody({ schema, list, listType, mediaType, required }: Body, isSpread: boolean): Argument {
  const patch = list && {
    description: `A list is sent as ${listType}, and an object as ${mediaType}`,
    anyOf: [list, isSpread ? { type: "object" } : schema],
  };
  return { name: "body", in: "", required: required && !isSpread, schema: patch ?? schema };
}

/** One flat object of an operation's parameters and its body, and how to take it apart again. */
export function flatArguments(
  parameters: readonly Parameter[],
  body: Body | undefined,
  definitions: Definitions,
): { inputSchema: JsonSchema } & Pick<HttpBinding, "parameters" | "body"> {
  const shape = body?.kind === "json" ? objectShape(body.schema, definitions) : undefined;
  const spread = shape?.properties.size ? shape : undefined;
  for (const [name, file] of body?.files ?? []) {
    const own = spread?.properties.get(name);
    spread?.properties.set(name, own ? { anyOf: [own, file] } : file);
  }
  const fields: Argument[] = [...(spread?.properties ?? [])].map(([name, schema]) => ({
    name,
    in: "body",
    required: Boolean(body?.required && !body.list && spread?.required.has(name)),
    schema,
  }));
  const whole: Argument[] = body && (!spread || body.list) ? [wholeBody(body, spread !== undefined)] : [];
  const all = [...parameters, ...fields, ...whole];

  const uses = new Map([[RESERVED, 1]]);
  for (const { name } of all) uses.set(name, (uses.get(name) ?? 0) + 1);
  const flat: ObjectShape = {
    properties: new Map(),
    required: new Set(),
    additional: spread ? spread.additional : false,
  };
  const add = (argument: Argument): string => {
    const wanted = uses.get(argument.name) === 1 || !argument.in ? argument.name : `${argument.in}_${argument.name}`;
    const isTaken = (key: string) => flat.properties.has(key) || (key !== argument.name && uses.has(key));
    const key = argumentKey(wanted, { has: isTaken });
    flat.properties.set(key, argument.schema);
    if (argument.required) flat.required.add(key);
    return key;
  };

  const bound = parameters.map((parameter) => {
    const { required, schema, ...wire } = parameter;
    return { key: add(parameter), ...wire };
  });
  const parts = {
    ...(spread && { fields: fields.map((field): [string, string] => [add(field), field.name]) }),
    ...(spread && { open: flat.additional !== false }),
    ...(whole[0] && { key: add(whole[0]) }),
  };
  const inputSchema = toolSchema(flat, definitions);
  if (!body) return { inputSchema, parameters: bound };
  const { schema, list, typeChoice, files, ...wire } = body;
  return { inputSchema, parameters: bound, body: { ...wire, ...parts } };
}
