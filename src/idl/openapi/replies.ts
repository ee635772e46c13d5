import { isJsonObject, type JsonObject } from "../../base/json.ts";
import { listOf, mapValues, objectOf, textOf } from "../../base/json-values.ts";
import type { Reply } from "../operation.ts";
import { replyShape } from "../reply-shape.ts";
import { isJsonMediaType } from "./binding.ts";
import { type Document, type Documents, type Node, OddOperation } from "./documents.ts";
import type { Parameter } from "./parameters.ts";

/** These say in another encoding what the JSON does. */
const SAME_AS_JSON = /^(application|text)\/(\S*[+.-])?(xml|yaml|protobuf|cbor|cbor-seq|msgpack)\b|\/json\b|\*/;
const SPEAKS_OF_ACCEPT = /\baccept\W{1,3}header|media types?\b/i;

const successesOf = (operation: JsonObject) =>
  Object.entries(objectOf(operation.responses)).flatMap(([status, response]) =>
    status.startsWith("2") ? [response] : [],
  );

/** What an operation answers. A reply that is described wrongly takes nothing from the tool but this. */
export class Replies {
  readonly #shapes = new Map<string, string>();

  constructor(private readonly documents: Documents) {}

  of({ value, document }: Node): Reply {
    const successes = successesOf(value);
    const responses = (successes.length > 0 ? successes : [objectOf(value.responses).default]).map((response) =>
      this.#follow(response, document),
    );
    const shape = responses.map((response) => this.#shapeOf(response)).find(Boolean);
    const names = responses.flatMap((response) => Object.keys(objectOf(response.value.headers)));
    const headers = [...new Set(names.map((name) => name.toLowerCase()))];
    return { ...(shape && { shape }), ...(headers.length > 0 && { headers }) };
  }

  #shapeOf({ value, document }: Node): string {
    const content = objectOf(value.content);
    const type = Object.keys(content).find((offered) => isJsonMediaType(offered) || offered === "*/*");
    const media = type ? objectOf(content[type]) : value;
    const schema = media.schema ?? schemaLike(media.example);
    const key = document.name + JSON.stringify(schema);
    const shape = this.#shapes.get(key) ?? replyShape(schema, document, this.#follow);
    this.#shapes.set(key, shape);
    return shape;
  }

  /** No other host is asked for the sake of a reply. */
  readonly #follow = (value: unknown, document: Document): Node => {
    try {
      if (!/^https?:/i.test(textOf(objectOf(value).$ref))) return this.documents.follow(value, document);
    } catch (error) {
      if (!(error instanceof OddOperation)) throw error;
    }
    return { value: {}, document };
  };
}

function schemaLike(example: unknown): JsonObject {
  if (Array.isArray(example)) return { items: schemaLike(example[0]) };
  return isJsonObject(example) ? { properties: mapValues(example, schemaLike) } : {};
}

/** What to ask for where the operation does not answer in plain JSON, and an argument where there is a choice. */
export function acceptOf(
  operation: JsonObject,
  root: JsonObject,
  declared: readonly Node[],
): { accept?: string; choice?: Parameter } {
  const offered = [
    ...listOf(operation.produces ?? root.produces).map(String),
    ...successesOf(operation).flatMap((response) => Object.keys(objectOf(objectOf(response).content))),
  ].filter((type, at, all) => /^[ -~]+$/.test(type) && all.indexOf(type) === at);
  const accept = offered.includes("application/json")
    ? undefined
    : (offered.find(isJsonMediaType) ?? (offered.join(", ") || undefined));
  const hasChoice =
    (offered.length > 1 && offered.some((type) => !SAME_AS_JSON.test(type))) ||
    declared.some(({ value }) => value.in === "header" && /^accept$/i.test(String(value.name))) ||
    SPEAKS_OF_ACCEPT.test(textOf(operation.description));
  if (!hasChoice) return { accept };
  const schema = { type: "string", description: "The reply's media type", ...(offered[1] && { examples: offered }) };
  return { accept, choice: { name: "Accept", in: "header", required: false, style: "simple", explode: false, schema } };
}
