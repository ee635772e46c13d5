import protobuf from "protobufjs";
import { clipped, firstParagraph, lineFinder } from "../lines.ts";
import type { DefinitionFile } from "../operation.ts";
import { lastName, type Outline, type OutlinedMessage } from "../outline.ts";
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
  const code = codeOf(file.text);
  const spans = spansOf(code);
  const lineAt = lineFinder(file.text);
  outline.messages = messagesIn(code, lineAt);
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
        request: lastName(method.requestType),
        response: lastName(method.responseType),
        signature: clipped(`rpc ${method.name}(${request}) returns (${response})`, 300),
        ...placeOf(`${service.name}/${method.name}`, method.comment),
      });
    }
  }
  return outline;
}

/** From the text, since the parser keeps no lines. A map counts as the type of its values. */
function messagesIn(code: string, lineAt: (offset: number) => number): OutlinedMessage[] {
  const messages: OutlinedMessage[] = [];
  const open: (OutlinedMessage | undefined)[] = [];
  const tokens = /\b(message|oneof)\s+(\w+)\s*\{|[{}]|(?<![\w.])([\w.]+)(?:\s*>\s*|\s+)(\w+)(?=\s*=\s*\d)/g;
  for (const { 0: token, 1: keyword, 2: name = "", 3: type, 4: field = "", index } of code.matchAll(tokens)) {
    if (keyword === "message") messages.push({ name, fields: [] });
    if (keyword) open.push(keyword === "message" ? messages.at(-1) : open.at(-1));
    else if (token === "{") open.push(undefined);
    else if (token === "}") open.pop();
    else if (type && type !== "option")
      open.at(-1)?.fields.push({ name: field, type: lastName(type), line: lineAt(index + token.length - 1) });
  }
  return messages;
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
