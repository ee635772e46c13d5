import { isJsonObject } from "../../base/json.ts";
import { objectOf, textOf } from "../../base/json-values.ts";
import { clipped, firstParagraph } from "../lines.ts";
import type { DefinitionFile } from "../operation.ts";
import type { Outline, OutlinedOperation } from "../outline.ts";
import { parseWithLines } from "./parse.ts";
import { checkedRoot, METHODS, pathItems, serverOf } from "./paths.ts";

export function outlineOpenApi(file: DefinitionFile): Outline {
  const { document, lines } = parseWithLines(file);
  const root = checkedRoot(file, document);
  const operations = pathItems(root).flatMap(([path, item]) =>
    Object.entries(objectOf(item)).flatMap(([method, value]): OutlinedOperation[] => {
      if (!METHODS.includes(method) || !isJsonObject(value)) return [];
      const [line, lastLine] = lines.get(value) ?? lines.get(item) ?? [1, 1];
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
