// Protobuf, Thrift and OpenAPI files as definitions.
import { hash32 } from "../../base/hash.ts";
import { formatOf } from "../../idl/formats.ts";
import type { OutlinedOperation, OutlinedService } from "../../idl/outline.ts";
import { type Definition, FILE_KEY, type FileFacts } from "../../languages/facts.ts";

const NAMES_A_PACKAGE = /^(go_package|java_package|csharp_namespace)$/;

/** Undefined for a file that is no API definition. */
export async function apiFacts(fileName: string, text: string): Promise<FileFacts | undefined> {
  const found = formatOf(fileName, text) && (await import("../../idl/read-outline.ts")).outline(fileName, text);
  if (!found) return undefined;
  const { format, options, services, operations, problem } = found;
  if (problem) return { definitions: [], problem: `Line ${problem.line}: ${problem.reason}` };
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
  return {
    definitions: definitions.sort((first, second) => first.line - second.line),
    findings: [
      {
        kind: "api",
        format,
        packages: [found.package, ...generated.map(([, name]) => name.replace(/;.*/, ""))].filter(Boolean),
        basePath: options.basePath ?? "",
        host: options.host ?? "",
        bases: services.flatMap(({ name, extends: base }) => (base ? [[name, base.replace(/.*\./, "")]] : [])),
        operations: operations.map(({ operation, service, name }) => ({
          key: hash32(operation),
          operation,
          service,
          name,
        })),
      },
    ],
  };
}
