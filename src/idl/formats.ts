import type { Outline } from "./outline.ts";

export type Format = Outline["format"];

/** Whether a file of this name can be a definition at all. */
export function mayBeDefinition(fileName: string): boolean {
  return /\.(proto|thrift|json|ya?ml)$/i.test(fileName);
}

/** The format of an API definition, or undefined for any other file. It loads no parser. */
export function formatOf(fileName: string, text: string): Format | undefined {
  if (/\.proto$/i.test(fileName)) return "protobuf";
  if (/\.thrift$/i.test(fileName)) return "thrift";
  if (!mayBeDefinition(fileName)) return undefined;
  const declaresVersion = /(?:^["']?|[{,]\s{0,80}")(?:openapi|swagger)["']? {0,8}: {0,8}["']?[23]\.\d/m.test(text);
  return declaresVersion && /(?:^["']?|")paths["']? {0,8}:/m.test(text) ? "openapi" : undefined;
}
