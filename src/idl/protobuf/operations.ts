import protobuf from "protobufjs";
import { objectOf } from "../../base/json-values.ts";
import { isAction } from "../actions.ts";
import { Definitions } from "../definitions.ts";
import { clipped, firstParagraph, MAX_DESCRIPTION_CHARS } from "../lines.ts";
import type { Api, Operation } from "../operation.ts";
import { withToolNames } from "../tool-name.ts";
import { objectShape, toolSchema } from "../tool-schema.ts";
import type { GrpcBinding } from "./binding.ts";
import { declarationsIn, qualifiedName } from "./parse.ts";
import { hasOwnJsonForm, typeSchema } from "./schemas.ts";

/** The options that bear on the wire or the JSON form. Others would make a tool look changed when it is not. */
const WIRE_OPTIONS = /^(packed|default|json_name|proto3_optional|allow_alias|features|message_set_wire_format)$/;

/** The methods of resolved services. */
export function grpcApi(services: readonly protobuf.Service[]): Api<GrpcBinding> {
  const definitions = new Definitions();
  const api: Api<GrpcBinding> = { description: "", operations: [], skipped: [] };
  for (const service of services) {
    for (const method of service.methodsArray) {
      const operation = `${qualifiedName(service)}/${method.name}`;
      if (method.requestStream) {
        api.skipped.push({ operation, reason: "it takes a stream of requests, and a tool call is a single one" });
      } else api.operations.push(toOperation(service, method, definitions));
    }
  }
  const named = (service: protobuf.Service) => [qualifiedName(service), firstParagraph(service.comment ?? "")];
  const description = services.map((service) => named(service).filter(Boolean).join(": ")).join("; ");
  return { ...api, description: clipped(description, 400), operations: withToolNames(api.operations) };
}

function toOperation(
  service: protobuf.Service,
  method: protobuf.Method,
  definitions: Definitions,
): Operation<GrpcBinding> {
  const request = service.lookupType(method.requestType);
  const response = service.lookupType(method.responseType);
  const schema = typeSchema(request, definitions);
  const replySchema = typeSchema(response, definitions);
  const wrapped = hasOwnJsonForm(request) && request.name !== "Struct";
  const shape = (!wrapped && objectShape(schema, definitions)) || {
    properties: new Map([["value", schema]]),
    required: new Set(["value"]),
    additional: false,
  };
  const options = method.options ?? {};
  const level = options.idempotency_level;
  const getPath: unknown = options["(google.api.http).get"];
  const isRead = level === "NO_SIDE_EFFECTS" || (getPath !== undefined && !isAction(String(getPath), method.name));
  const fields = response.fieldsArray.slice(0, 12).map(({ jsonName }) => jsonName);
  const reply =
    fields.length > 0 && !hasOwnJsonForm(response) ? `${response.name} {${fields.join(", ")}}` : response.name;
  const returns = method.responseStream ? `Returns the whole stream as a list of ${reply}.` : `Returns ${reply}.`;
  const lead = clipped(
    method.comment?.trim() || `${service.name}.${method.name}(${request.name})`,
    MAX_DESCRIPTION_CHARS,
  );
  return {
    name: `${service.name}_${method.name}`,
    operation: `${qualifiedName(service)}/${method.name}`,
    description: `${options.deprecated === true ? "Deprecated. " : ""}${lead}\n\n${returns}`,
    access: isRead ? "read" : "write",
    inputSchema: toolSchema(shape, definitions),
    annotations: { readOnlyHint: isRead, ...(level === "IDEMPOTENT" && { idempotentHint: true }) },
    reply: definitions.replyOf(method.responseStream ? { items: replySchema } : replySchema),
    binding: {
      request: qualifiedName(request),
      response: qualifiedName(response),
      serverStream: method.responseStream === true,
      wrapped,
      types: typesFor([request, response]),
    },
  };
}

function outermost(declaration: protobuf.ReflectionObject): protobuf.ReflectionObject {
  return declaration.parent instanceof protobuf.Type ? outermost(declaration.parent) : declaration;
}

/** A message's fields. An extension is a field that stands by itself. */
function fieldsOf(declaration: protobuf.ReflectionObject): protobuf.Field[] {
  if (declaration instanceof protobuf.Type) return declaration.fieldsArray;
  return declaration instanceof protobuf.Field ? [declaration] : [];
}

/** The part of the definition that these messages reach. An `Any` can hold every message of it. */
function typesFor(messages: readonly protobuf.Type[]): protobuf.INamespace {
  const reached = new Set(messages.map(outermost));
  for (const top of reached) {
    if (top.fullName === ".google.protobuf.Any") {
      const isOwn = (found: protobuf.ReflectionObject) =>
        found instanceof protobuf.Type && !/^\.google\.(protobuf|api)\./.test(found.fullName);
      for (const found of declarationsIn(top.root).filter(isOwn)) reached.add(outermost(found));
    }
    const members = top instanceof protobuf.Type ? [top, ...declarationsIn(top)] : [top];
    for (const { resolvedType, declaringField, extensionField } of members.flatMap(fieldsOf)) {
      for (const needed of [resolvedType, declaringField, extensionField?.parent])
        if (needed) reached.add(outermost(needed));
    }
  }

  const types: protobuf.INamespace = {};
  for (const top of [...reached].sort((a, b) => (a.fullName < b.fullName ? -1 : 1))) {
    let namespace = types;
    for (const part of qualifiedName(top).split(".").slice(0, -1)) {
      namespace.nested ??= {};
      if (!Object.hasOwn(namespace.nested, part)) namespace.nested[part] = {};
      namespace = namespace.nested[part] as protobuf.INamespace;
    }
    namespace.nested = { ...namespace.nested, [top.name]: withoutOtherOptions(top.toJSON()) };
  }
  return types;
}

function withoutOtherOptions(json: Record<string, unknown>): protobuf.AnyNestedObject {
  const { options, reserved, ...kept } = json;
  const wire = Object.entries(objectOf(options)).filter(([name]) => WIRE_OPTIONS.test(name));
  for (const key of ["fields", "nested"]) {
    if (!kept[key]) continue;
    const members = Object.entries(objectOf(kept[key]));
    kept[key] = Object.fromEntries(members.map(([name, member]) => [name, withoutOtherOptions(objectOf(member))]));
  }
  return wire.length > 0 ? { ...kept, options: Object.fromEntries(wire) } : kept;
}
