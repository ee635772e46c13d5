import { isJsonObject } from "../../base/json.ts";
import { objectOf, textOf } from "../../base/json-values.ts";
import { nodesAlong } from "../../base/yaml.ts";
import { clipped, firstParagraph, lineFinder } from "../lines.ts";
import type { DefinitionFile } from "../operation.ts";
import type { Outline, OutlinedOperation } from "../outline.ts";
import { parseWithPlaces } from "./parse.ts";
import { checkedRoot, METHODS, pathItems, serverOf } from "./paths.ts";

export function outlineOpenApi(file: DefinitionFile): Outline {
  const document = parseWithPlaces(file);
  const root = checkedRoot(file, document?.value);
  const lineAt = lineFinder(file.text);
  const itemNodes = new Map(nodesAlong(document, ["paths"])[1]?.children.map((node) => [node.key?.value, node]));
  const operations = pathItems(root).flatMap(([path, item]) =>
    Object.entries(objectOf(item)).flatMap(([method, value]): OutlinedOperation[] => {
      if (!METHODS.includes(method) || !isJsonObject(value)) return [];
      const node = nodesAlong(itemNodes.get(path), [method]).at(-1);
      const line = lineAt(node?.key?.start ?? 0);
      const lastLine = lineAt(node?.end ?? 0);
      const operation = `${method.toUpperCase()} ${path}`;
      const name = textOf(value.operationId);
      const signature = clipped(name ? `${operation} (${name})` : operation, 300);
      const doc = firstParagraph(textOf(value.summary) || textOf(value.description));
      return [{ operation, name, service: "", line, firstLine: line, lastLine, signature, doc }];
    }),
  );
  const basePath = (serverOf(root) ?? "").replace(/^(\w+:)?\/\/[^/]*/, "").replace(/\/$/, "");
  const host = /^(?:\w+:)?\/\/([^/:]*)/.exec(serverOf(root) ?? "")?.[1] ?? "";
  const title = textOf(objectOf(root.info).title);
  return { format: "openapi", package: title, options: { basePath, host }, imports: [], services: [], operations };
}
