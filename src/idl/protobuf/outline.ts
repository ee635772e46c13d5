import protobuf from "protobufjs";
import { clipped, firstParagraph, lineFinder } from "../lines.ts";
import type { DefinitionFile } from "../operation.ts";
import type { Outline } from "../outline.ts";
import { codeOf, declarationsIn, parseProto, qualifiedName } from "./parse.ts";

interface Span {
  start: number;
  name: number;
  end: number;
}

export function outlineProto(file: DefinitionFile): Outline {
  const { root, package: name = "", imports = [] } = parseProto(file, new protobuf.Root());
  const options = { ...root.options, ...(name && root.lookup(`.${name}`)?.options) };
  const outline: Outline = {
    format: "protobuf",
    package: name,
    options: Object.fromEntries(Object.entries(options).map(([key, value]) => [key, String(value)])),
    imports,
    services: [],
    operations: [],
  };
  const spans = spansOf(codeOf(file.text));
  const lineAt = lineFinder(file.text);
  const lines = file.text.split("\n");
  const placeOf = (key: string, comment: string | null) => {
    const span = spans.get(key) ?? { start: 0, name: 0, end: 0 };
    let firstLine = lineAt(span.start);
    while (/^\s*(\/\/|\/?\*)/.test(lines[firstLine - 2] ?? "")) firstLine--;
    return { line: lineAt(span.name), firstLine, lastLine: lineAt(span.end), doc: firstParagraph(comment ?? "") };
  };
  for (const service of declarationsIn(root).filter((found) => found instanceof protobuf.Service)) {
    outline.services.push({ name: service.name, ...placeOf(service.name, service.comment) });
    for (const method of service.methodsArray) {
      const request = `${method.requestStream ? "stream " : ""}${method.requestType}`;
      const response = `${method.responseStream ? "stream " : ""}${method.responseType}`;
      outline.operations.push({
        operation: `${qualifiedName(service)}/${method.name}`,
        name: method.name,
        service: service.name,
        signature: clipped(`rpc ${method.name}(${request}) returns (${response})`, 300),
        ...placeOf(`${service.name}/${method.name}`, method.comment),
      });
    }
  }
  return outline;
}

/** Where each `Service` and `Service/Method` stands, which the parser does not tell. */
function spansOf(code: string): Map<string, Span> {
  const spans = new Map<string, Span>();
  let service: { name: string; span: Span } | undefined;
  let method: Span | undefined;
  let depth = 0;
  for (const { 0: token, 1: keyword, 2: name = "", index } of code.matchAll(/\b(service|rpc)\s+(\w+)|[{};]/g)) {
    const span = { start: index, name: index + token.length - 1, end: index };
    if (keyword === "service" && depth === 0) {
      service = { name, span };
      spans.set(name, span);
    } else if (keyword === "rpc" && depth === 1 && service) {
      method = span;
      spans.set(`${service.name}/${name}`, span);
    } else if (token === "{") depth++;
    else if (!keyword) {
      if (token === "}") depth--;
      if (method) method.end = index;
      if (service) service.span.end = index;
      if (depth <= 1) method = undefined;
      if (depth === 0) service = undefined;
    }
  }
  return spans;
}
