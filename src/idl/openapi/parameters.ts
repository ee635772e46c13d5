import type { JsonObject } from "../../base/json.ts";
import { listOf, objectOf, textOf } from "../../base/json-values.ts";
import type { JsonSchema } from "../schema.ts";
import { isJsonMediaType, type Location, type Serialization, type Style } from "./binding.ts";
import { type Documents, type Node, OddOperation } from "./documents.ts";

export interface Parameter extends Serialization {
  name: string;
  in: Location;
  required: boolean;
  schema: JsonSchema;
}

const STYLES: Record<Location, readonly Style[]> = {
  path: ["simple", "label", "matrix"],
  query: ["form", "spaceDelimited", "pipeDelimited", "deepObject"],
  header: ["simple"],
  cookie: ["form"],
};
const SWAGGER_STYLES: Record<string, Style> = { ssv: "spaceDelimited", pipes: "pipeDelimited", tsv: "tabDelimited" };

/** Headers that belong to the gateway: credentials, and those that frame or route the request. */
const OWN_HEADERS =
  /^(accept|accept-encoding|authorization|proxy-authorization|connection|content-length|content-type|cookie|expect|host|te|transfer-encoding|upgrade)$/i;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

/** The path's parameters and the operation's, where the operation's replace those of the same name. */
export function declaredParameters(documents: Documents, owners: readonly Node[]): Node[] {
  const declared = owners.flatMap(({ value, document }) =>
    listOf(value.parameters).map((parameter) => documents.follow(parameter, document)),
  );
  return [...new Map(declared.map((node) => [`${node.value.in} ${node.value.name}`, node])).values()];
}

export function readParameters(documents: Documents, declared: readonly Node[], path: string): Parameter[] {
  const inPath = new Set([...path.matchAll(/\{([^{}]+)\}/g)].map(([, name = ""]) => name));
  const parameters = declared
    .filter(({ value }) => value.in !== "body" && value.in !== "formData")
    .map((node) => readParameter(documents, node))
    .filter(({ name, in: location }) => (location === "path" ? inPath.delete(name) : true))
    .filter(({ name, in: location }) => location !== "header" || !OWN_HEADERS.test(name));
  const undeclared = [...inPath].map(
    (name): Parameter => ({
      name,
      in: "path",
      required: true,
      schema: { type: "string" },
      style: "simple",
      explode: false,
    }),
  );
  return [...undeclared, ...parameters];
}

function readParameter(documents: Documents, { value, document }: Node): Parameter {
  const name = String(value.name ?? "");
  if (!name) throw new OddOperation("a parameter has no name");
  if (!Object.hasOwn(STYLES, String(value.in))) {
    throw new OddOperation(`the parameter ${name} is in "${value.in}", not in path, query, header or cookie`);
  }
  const location = value.in as Location;
  if (location === "header" && !HEADER_NAME.test(name)) throw new OddOperation(`"${name}" cannot be a header's name`);

  const [mediaType = "", media] = Object.entries(objectOf(value.content))[0] ?? [];
  const isSwagger = "type" in value && !value.schema;
  const schema = documents.schema(isSwagger ? value : (value.schema ?? objectOf(media).schema), document);
  const description = textOf(value.description);
  return {
    name,
    in: location,
    required: location === "path" || value.required === true,
    schema: { ...schema, ...(description && { description }), ...(value.deprecated === true && { deprecated: true }) },
    ...(isSwagger ? swaggerSerialization(value, location) : serialization(value, location)),
    ...(isJsonMediaType(mediaType) && { style: "json" }),
  };
}

export function serialization(value: JsonObject, location: Location): Serialization {
  const style = STYLES[location].find((known) => known === value.style) ?? STYLES[location][0] ?? "form";
  const explode = typeof value.explode === "boolean" ? value.explode : style === "form";
  return { style, explode, ...(value.allowReserved === true && location === "query" && { allowReserved: true }) };
}

export function swaggerSerialization({ collectionFormat }: JsonObject, location: Location): Serialization {
  const style = SWAGGER_STYLES[String(collectionFormat)] ?? STYLES[location][0] ?? "form";
  return { style, explode: collectionFormat === "multi" };
}
