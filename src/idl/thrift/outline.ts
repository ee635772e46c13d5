import { clipped, firstParagraph } from "../lines.ts";
import type { DefinitionFile } from "../operation.ts";
import type { Outline } from "../outline.ts";
import { parseThrift } from "./parse.ts";
import { type Named, signatureOf } from "./syntax.ts";

export function outlineThrift(file: DefinitionFile): Outline {
  const { namespaces, includes, declarations } = parseThrift(file);
  const services = [...declarations.values()].filter((declaration) => declaration.kind === "service");
  const placed = ({ name, line, firstLine, lastLine, doc }: Named & { lastLine: number }) => ({
    name,
    line,
    firstLine,
    lastLine,
    doc: firstParagraph(doc),
  });
  return {
    format: "thrift",
    package: "",
    options: Object.fromEntries(namespaces),
    imports: includes.map(({ path }) => path),
    services: services.map((service) => ({ ...placed(service), extends: service.extends })),
    operations: services.flatMap((service) =>
      service.functions.map((declared) => ({
        ...placed(declared),
        operation: `${service.name}::${declared.name}`,
        service: service.name,
        signature: clipped(signatureOf(declared), 300),
      })),
    ),
  };
}
