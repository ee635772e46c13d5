import { yamlNodes } from "../../base/yaml.ts";
import { lineFinder } from "../../idl/lines.ts";
import type { Reader } from "../reading/builder.ts";

export const readPubspec: Reader = (builder, text) => {
  const entries = new Map(yamlNodes(text)[0]?.children.map((node) => [node.key?.value, node]));
  const lineAt = lineFinder(text);
  const [name, description] = ["name", "description"]
    .map((key) => entries.get(key)?.value)
    .map((value) => (typeof value === "string" ? value : undefined));
  const dependencies = ["dependencies", "dev_dependencies"]
    .flatMap((key) => entries.get(key)?.children ?? [])
    .flatMap(({ key }) => (key ? { name: String(key.value), line: lineAt(key.start) } : []));
  builder.manifest = { provides: name ? [name] : [], dependencies };
  if (name) builder.package = { name, description, entryPoints: [] };
};
