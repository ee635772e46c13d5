import { clipped, firstParagraph } from "../lines.ts";
import type { DefinitionFile } from "../operation.ts";
import { lastName, type Outline } from "../outline.ts";
import { parseThrift } from "./parse.ts";
import { type Named, signatureOf, type TypeName } from "./syntax.ts";

/** A list, a set or a map counts as the type of its values. */
const heldBy = ({ name, parameters }: TypeName): string =>
  parameters.length > 0 ? heldBy(parameters.at(-1) as TypeName) : lastName(name);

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
    messages: [...declarations.values()].flatMap((struct) =>
      "fields" in struct
        ? {
            name: struct.name,
            fields: struct.fields.map(({ name, type, line }) => ({ name, type: heldBy(type), line })),
          }
        : [],
    ),
    operations: services.flatMap((service) =>
      service.functions.map((declared) => ({
        ...placed(declared),
        operation: `${service.name}::${declared.name}`,
        service: service.name,
        response: heldBy(declared.returns),
        signature: clipped(signatureOf(declared), 300),
      })),
    ),
  };
}
