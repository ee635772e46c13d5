// Protobuf, Thrift and OpenAPI files as definitions.
import { roleOf } from "../../base/file-roles.ts";
import { hash32 } from "../../base/hash.ts";
import { formatOf } from "../../idl/formats.ts";
import type { Outline, OutlinedOperation, OutlinedService } from "../../idl/outline.ts";
import { type Definition, FILE_KEY, type FileFacts } from "../../languages/facts.ts";
import type { TextFound } from "./found.ts";
import { type MessageOffer, plainName } from "./messages.ts";

const NAMES_A_PACKAGE = /^(go_package|java_package|csharp_namespace)$/;

const isVendored = (path: string) => roleOf(path.slice(path.indexOf("/"))) === "vendored";

/** Declares their fields, and offers what `messages.ts` asks for. */
function addMessages({ messages = [], operations }: Outline, packages: string[], found: TextFound): void {
  const offer = (key: string, value: string | undefined) => value && found.add({ kind: "offer", key, value });
  if (messages.length > 0) offer("messages", "some");
  for (const { name: message, fields } of messages) {
    const offered: MessageOffer = { packages, fields: fields.map(({ name, type }) => [name, type]) };
    offer(`message ${message}`, JSON.stringify(offered));
    for (const { name, line } of fields) {
      found.at(line).declares("field", `${message}.${name}`);
      offer(`field ${plainName(name)}`, message);
    }
  }
  for (const { name, request, response } of operations) {
    offer(`request ${plainName(name)}`, request);
    offer(`response ${plainName(name)}`, response);
  }
}

/** A framework's `text`. */
export async function readApi(
  { path, text, facts }: { path: string; text: string; facts: FileFacts },
  found: TextFound,
): Promise<void> {
  const fileName = path.slice(path.lastIndexOf("/") + 1);
  const outline = formatOf(fileName, text) && (await import("../../idl/read-outline.ts")).outline(fileName, text);
  if (!outline) return;
  const { format, options, services, operations, problem } = outline;
  if (problem) {
    facts.problem = `Line ${problem.line}: ${problem.reason}`;
    return;
  }
  const placed = ({ line, firstLine, lastLine, doc }: OutlinedOperation | OutlinedService) => ({
    line,
    firstLine,
    lastLine,
    ...(doc && { doc }),
    exported: true,
  });
  const definitions: Definition[] = [
    ...services.map((service) => ({
      ...placed(service),
      key: hash32(service.name),
      parent: FILE_KEY,
      name: service.name,
      qualifiedName: service.name,
      kind: "interface" as const,
      signature: `service ${service.name}`,
    })),
    ...operations.map((operation) => ({
      ...placed(operation),
      key: hash32(operation.operation),
      parent: operation.service ? hash32(operation.service) : FILE_KEY,
      name: operation.name || operation.operation,
      qualifiedName: operation.operation,
      kind: "operation" as const,
      signature: operation.signature,
    })),
  ];
  const generated = Object.entries(options).filter(([name]) => format === "thrift" || NAMES_A_PACKAGE.test(name));
  facts.definitions = definitions.sort((first, second) => first.line - second.line);
  const packages = [outline.package, ...generated.map(([, name]) => name.replace(/;.*/, ""))].filter(Boolean);
  if (!isVendored(path)) addMessages(outline, packages, found);
  found.add({
    kind: "api",
    format,
    packages,
    basePath: options.basePath ?? "",
    host: options.host ?? "",
    bases: services.flatMap(({ name, extends: base }) => (base ? [[name, base.replace(/.*\./, "")]] : [])),
    operations: operations.map(({ operation, service, name }) => ({
      key: hash32(operation),
      operation,
      service,
      name,
    })),
  });
}
