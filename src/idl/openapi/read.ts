import { isJsonObject, type JsonObject } from "../../base/json.ts";
import { listOf, objectOf, textOf } from "../../base/json-values.ts";
import { isAction } from "../actions.ts";
import { clipped, MAX_DESCRIPTION_CHARS } from "../lines.ts";
import { type Api, DefinitionError, type DefinitionFile, type Operation, type ReadImport } from "../operation.ts";
import { withToolNames } from "../tool-name.ts";
import { flatArguments } from "./arguments.ts";
import { type HttpBinding, isJsonMediaType } from "./binding.ts";
import { readRequestBody, readSwaggerBody } from "./body.ts";
import { Documents, type Node, OddOperation } from "./documents.ts";
import { declaredParameters, readParameters } from "./parameters.ts";
import { checkedRoot, METHODS, pathItems, serverOf } from "./paths.ts";

const SAFE_METHODS = ["get", "head", "options", "query"];
const MARKDOWN_LINK = /!?\[([^[\]\n]{1,200})\]\([^\s()]{1,400}\)/g;

export interface OpenApiOptions {
  /** Names of headers that the gateway sends itself, and so are no arguments. */
  ownHeaders?: readonly string[];
  /** The same for the query, which the base URL may have. */
  ownQuery?: readonly string[];
  /** Values for the variables in the description's addresses. */
  variables?: Readonly<Record<string, string>>;
}

interface Context extends OpenApiOptions {
  documents: Documents;
  root: JsonObject;
}

/** The operations of an OpenAPI 2.0 or 3.x description. */
export async function readOpenApi(
  file: DefinitionFile,
  readImport: ReadImport,
  options: OpenApiOptions = {},
): Promise<Api<HttpBinding> & { address?: string }> {
  const documents = new Documents(file, readImport);
  const root = checkedRoot(file, documents.main.root);
  const context = { documents, root, ...options };
  const faults: [operation: string, fault: OddOperation][] = [];
  const attempt = <Result>(operation: string, work: () => Result) =>
    documents.withFiles(work).catch((error: unknown) => {
      if (error instanceof RangeError) faults.push([operation, new OddOperation("it is nested too deeply")]);
      else if (error instanceof OddOperation) faults.push([operation, error]);
      else throw error;
      return undefined;
    });

  const operations: Operation<HttpBinding>[] = [];
  const paths = await attempt("paths", () => documents.follow(root.paths, documents.main));
  for (const [path, raw] of pathItems({ paths: paths?.value })) {
    const item = await attempt(path, () => documents.follow(raw, paths?.document ?? documents.main));
    for (const method of METHODS) {
      if (!item || !(method in item.value)) continue;
      const read = await attempt(`${method.toUpperCase()} ${path}`, () => readOperation(context, method, path, item));
      if (read) operations.push(read);
    }
  }

  const located = faults.map(([, fault]) => fault).find((fault) => fault.at);
  if (operations.length === 0 && located?.at)
    throw new DefinitionError(located.at.file, located.at.line, located.message);
  const info = objectOf(root.info);
  return {
    description: clipped(
      [textOf(info.title), textOf(info.summary ?? info.description)].filter(Boolean).join(": "),
      400,
    ),
    address: absoluteUrl(serverOf(root, options.variables) ?? "/", file.name),
    operations: withToolNames(operations),
    skipped: faults.map(([operation, { message, at }]) => ({
      operation,
      reason: at ? `${message} (${at.file}:${at.line})` : message,
    })),
  };
}

function readOperation(context: Context, method: string, path: string, item: Node): Operation<HttpBinding> {
  const { documents, root, ownHeaders = [], ownQuery = [] } = context;
  if (!path.startsWith("/")) throw new OddOperation("its path does not begin with /");
  if (method === "trace") throw new OddOperation("TRACE would echo the gateway's credentials");
  if (!isJsonObject(item.value[method])) throw new OddOperation("it is not an object");
  const node = documents.follow(item.value[method], item.document);
  const { value } = node;

  const declared = declaredParameters(documents, [item, node]);
  const parameters = readParameters(documents, declared, path).filter(({ name, in: location }) =>
    location === "header"
      ? !ownHeaders.some((own) => own.toLowerCase() === name.toLowerCase())
      : location !== "query" || !ownQuery.includes(name),
  );
  const body =
    readRequestBody(documents, node) ?? readSwaggerBody(documents, declared, value.consumes ?? root.consumes);
  const { inputSchema, ...request } = flatArguments(parameters, body, documents.definitions);

  const operation = `${method.toUpperCase()} ${path}`;
  const id = textOf(value.operationId);
  const isRead = SAFE_METHODS.includes(method) && !isAction(path, id, textOf(value.summary ?? value.description));
  const addresses = addressesOf(context, value, item.value);
  const destination = addresses.server ? `\n\nSent to ${addresses.server.url}` : "";
  const accept = acceptOf(value, root);
  return {
    name: id || `${method}${path.replace(/\{([^{}]+)\}/g, "by_$1")}`,
    operation,
    description: (describe(value, item.value) || operation) + destination,
    access: isRead ? "read" : "write",
    inputSchema,
    annotations: {
      readOnlyHint: isRead,
      ...(method === "delete" && { destructiveHint: true }),
      ...((method === "put" || method === "delete") && { idempotentHint: true }),
    },
    binding: { method: method.toUpperCase(), path, ...addresses, ...request, ...(accept && { accept }) },
  };
}

/** An address in the description, which may be relative to the URL that the description came from. */
function absoluteUrl(address: string, definition: string): string | undefined {
  const base = /^https?:/i.test(definition) ? definition : address.startsWith("//") ? "https://host" : undefined;
  const url = address.includes("{") ? null : URL.parse(address, base);
  return url && /^https?:$/.test(url.protocol) ? url.href.replace(/\/$/, "") : undefined;
}

function addressesOf({ root, variables, documents }: Context, operation: JsonObject, item: JsonObject) {
  const main = serverOf(root, variables);
  const own = serverOf(operation, variables) ?? serverOf(item, variables);
  const [inPlaceOf, url] = [main ?? "/", own].map((address) => address && absoluteUrl(address, documents.main.name));
  const basePath = own ?? main ?? "";
  return {
    ...(/^\/[^/{][^{]*$/.test(basePath) && { basePath }),
    ...(url && inPlaceOf && url !== inPlaceOf && { server: { url, inPlaceOf } }),
  };
}

function describe(operation: JsonObject, item: JsonObject): string {
  const summary = textOf(operation.summary ?? item.summary);
  // An agent cannot follow a link, and its address costs more tokens than its text.
  const details = textOf(operation.description ?? item.description).replace(MARKDOWN_LINK, "$1");
  const tags = listOf(operation.tags).map(textOf).filter(Boolean);
  const text = (details.startsWith(summary) ? [details] : [summary, details]).filter(Boolean).join("\n\n");
  if (!text) return "";
  const lead = operation.deprecated === true ? "Deprecated. " : "";
  const tail = tags.length > 0 ? `\n\nTags: ${clipped(tags.join(", "), 100)}` : "";
  return lead + clipped(text, MAX_DESCRIPTION_CHARS) + tail;
}

/** What to ask for, where the operation does not answer in plain JSON. */
function acceptOf(operation: JsonObject, root: JsonObject): string | undefined {
  const successes = Object.entries(objectOf(operation.responses)).filter(([status]) => status.startsWith("2"));
  const offered = [
    ...listOf(operation.produces ?? root.produces).map(String),
    ...successes.flatMap(([, response]) => Object.keys(objectOf(objectOf(response).content))),
  ].filter((type) => /^[ -~]+$/.test(type));
  if (offered.includes("application/json")) return undefined;
  return offered.find(isJsonMediaType) ?? ([...new Set(offered)].join(", ") || undefined);
}
