// Protobuf, Thrift and OpenAPI files as definitions.
import { hash32 } from "../../base/hash.ts";
import { formatOf } from "../../idl/formats.ts";
import type { OutlinedOperation, OutlinedService } from "../../idl/outline.ts";
import { type Definition, FILE_KEY, type FileFacts } from "../../languages/facts.ts";
import type { Found } from "./found.ts";

const NAMES_A_PACKAGE = /^(go_package|java_package|csharp_namespace)$/;

/** A framework's `text`. */
export async function readApi(
  { path, text, facts }: { path: string; text: string; facts: FileFacts },
  found: Pick<Found, "add">,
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
  found.add({
    kind: "api",
    format,
    packages: [outline.package, ...generated.map(([, name]) => name.replace(/;.*/, ""))].filter(Boolean),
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
