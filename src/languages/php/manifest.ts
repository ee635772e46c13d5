import { isJsonObject } from "../../base/json.ts";
import { lineFinder } from "../../idl/lines.ts";
import type { Reader } from "../reading/builder.ts";

export const readComposer: Reader = (builder, text) => {
  const json: unknown = JSON.parse(text);
  if (!isJsonObject(json)) return;
  const lineAt = lineFinder(text);
  const name = typeof json.name === "string" ? json.name : undefined;
  const required = [json.require, json["require-dev"]].flatMap((list) => (isJsonObject(list) ? Object.keys(list) : []));
  builder.manifest = {
    provides: name ? [name] : [],
    dependencies: required.map((other) => ({ name: other, line: lineAt(text.indexOf(`"${other}"`)) })),
  };
  const description = typeof json.description === "string" ? json.description : undefined;
  const entryPoints = [json.bin].flat().filter((path) => typeof path === "string");
  if (name) builder.package = { name, description, entryPoints };
};
