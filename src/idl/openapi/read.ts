import { isJsonObject, type JsonObject } from "../../base/json.ts";
import { listOf, objectOf, textOf } from "../../base/json-values.ts";
import { isAction } from "../actions.ts";
import { clipped, MAX_DESCRIPTION_CHARS } from "../lines.ts";
import {
  type Api,
  DefinitionError,
  type DefinitionFile,
  type Operation,
  type ReadImport,
  type SkippedOperation,
} from "../operation.ts";
import { withToolNames } from "../tool-name.ts";
import { flatArguments } from "./arguments.ts";
import type { HttpBinding } from "./binding.ts";
import { readRequestBody, readSwaggerBody } from "./body.ts";
import { Documents, type Node, OddOperation } from "./documents.ts";
import { leftOutOfPath, leftOutOfRoot } from "./left-out.ts";
import { declaredParameters, type Parameter, readParameters } from "./parameters.ts";
import { checkedRoot, METHODS, pathItems, serverOf } from "./paths.ts";
import { acceptOf, Replies } from "./replies.ts";
import { missingCredential, scopesOf } from "./security.ts";

const SAFE_METHODS = ["get", "head", "options", "query"];
const MARKDOWN_LINK = /!?\[([^[\]\n]{1,200})\]\([^\s()]{1,400}\)/g;

export interface OpenApiOptions {
  /** Names of headers that the gateway sends itself, and so are no arguments. */
  ownHeaders?: readonly string[];
  /** The same for the query, which the base URL may have. */
  ownQuery?: readonly string[];
  /** The base URL, where it is not to be the description's. */
  address?: string;
  /** Values for the variables in the description's addresses. */
  variables?: Readonly<Record<string, string>>;
}

interface Context extends OpenApiOptions {
  documents: Documents;
  root: JsonObject;
  /** For each operation that lacks a credential, the flags that would give it. */
  lacking: string[];
}

/** The operations of an OpenAPI 2.0 or 3.x description. */
export async function readOpenApi(
  file: DefinitionFile,
  readImport: ReadImport,
  options: OpenApiOptions = {},
): Promise<Api<HttpBinding> & { address?: string }> {
  const documents = new Documents(file, readImport);
  const root = checkedRoot(file, documents.main.root);
  const context: Context = { documents, root, lacking: [], ...options };
  const faults: [operation: string, fault: OddOperation][] = [];
  const attempt = <Result>(operation: string, work: () => Result) =>
    documents.withFiles(work).catch((error: unknown) => {
      if (error instanceof RangeError) faults.push([operation, new OddOperation("it is nested too deeply")]);
      else if (error instanceof OddOperation) faults.push([operation, error]);
      else throw error;
      return undefined;
    });

  const found: [Operation<HttpBinding>, Node][] = [];
  const leftOut: SkippedOperation[] = [];
  const paths = await attempt("paths", () => documents.follow(root.paths, documents.main));
  for (const [path, raw] of pathItems({ paths: paths?.value })) {
    const item = await attempt(path, () => documents.follow(raw, paths?.document ?? documents.main));
    leftOut.push(...leftOutOfPath(path, item?.value ?? {}));
    for (const method of METHODS) {
      if (!item || !(method in item.value)) continue;
      const read = await attempt(`${method.toUpperCase()} ${path}`, () => readOperation(context, method, path, item));
      if (read) found.push([read, documents.follow(item.value[method], item.document)]);
    }
  }

  // Last, so that the files that only replies need cannot use up a limit before a request is read.
  const replies = new Replies(documents);
  const operations: Operation<HttpBinding>[] = [];
  for (const [operation, node] of found) {
    operations.push({ ...operation, reply: await documents.withFiles(() => replies.of(node)).catch(() => ({})) });
  }

  const located = faults.map(([, fault]) => fault).find((fault) => fault.at);
  if (operations.length === 0 && located?.at)
    throw new DefinitionError(located.at.file, located.at.line, located.message);
  const info = objectOf(root.info);
  const skipped = faults.map(([operation, { message, at }]) => ({
    operation,
    reason: at ? `${message} (${at.file}:${at.line})` : message,
  }));
  const [flags] = context.lacking;
  return {
    description: clipped(
      [textOf(info.title), textOf(info.summary ?? info.description)].filter(Boolean).join(": "),
      400,
    ),
    address: absoluteUrl(serverOf(root, options.variables) ?? "/", file.name),
    operations: withToolNames(operations),
    skipped: [...skipped, ...leftOut, ...leftOutOfRoot(root)],
    ...(flags && { missingCredential: { operations: context.lacking.length, flags } }),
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
  const isArgument = ({ name, in: location }: Parameter) =>
    location === "header"
      ? !ownHeaders.some((own) => own.toLowerCase() === name.toLowerCase())
      : location !== "query" || !ownQuery.includes(name);
  const parameters = readParameters(documents, declared, path).filter(isArgument);
  const body =
    readRequestBody(documents, node) ?? readSwaggerBody(documents, declared, value.consumes ?? root.consumes);
  const { accept, choice } = acceptOf(value, root, declared);
  const choices = [choice, body?.typeChoice].filter((one) => one !== undefined);
  const { inputSchema, ...request } = flatArguments(
    [...parameters, ...choices.filter(isArgument)],
    body,
    documents.definitions,
  );
  const namesIn = (location: string) => parameters.filter((one) => one.in === location).map(({ name }) => name);
  const header = [...ownHeaders, ...namesIn("header")].map((name) => name.toLowerCase());
  const flags = missingCredential(value, root, { header, query: [...ownQuery, ...namesIn("query")] });
  if (flags) context.lacking.push(flags);

  const operation = `${method.toUpperCase()} ${path}`;
  const id = textOf(value.operationId);
  const summary = textOf(value.summary ?? value.description);
  const isRead =
    SAFE_METHODS.includes(method) && !isAction(path, id, summary, scopesOf(value)) && !parameters.some(choosesAction);
  const addresses = addressesOf(context, value, item.value);
  const destination = addresses.server ? `\n\nSent to ${addresses.server.url}, unless another base URL is set` : "";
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
  const schemeOnly = address.startsWith("//") ? "https://host" : undefined;
  const base = /^https?:/i.test(definition) ? definition : schemeOnly;
  const url = address.includes("{") ? null : URL.parse(address, base);
  return url && /^https?:$/.test(url.protocol) ? url.href.replace(/\/$/, "") : undefined;
}

function addressesOf({ root, variables, documents, address }: Context, operation: JsonObject, item: JsonObject) {
  const main = serverOf(root, variables);
  const own = serverOf(operation, variables) ?? serverOf(item, variables);
  const [inPlaceOf, url] = [main ?? "/", own].map((given) => given && absoluteUrl(given, documents.main.name));
  const isOwnUsed = url !== inPlaceOf && (address ?? inPlaceOf)?.replace(/\/$/, "") === inPlaceOf;
  const basePath = own ?? main ?? "";
  return {
    ...(/^\/[^/{][^{]*$/.test(basePath) && { basePath }),
    ...(url && inPlaceOf && isOwnUsed && { server: { url, inPlaceOf } }),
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

/** As in `GET /api?action=delete`. One that may be left out is rather a filter. */
function choosesAction({ name, required, schema }: Parameter): boolean {
  const isChoice = required && /^(action|cmd|command|do|method|op|operation)$/i.test(name);
  return isChoice && listOf(schema.enum).some((choice) => isAction(`/${choice}`));
}
