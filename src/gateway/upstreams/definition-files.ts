import { readFileSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { LoregateError } from "../../base/errors.ts";
import { isInside, realFolder, toText } from "../../base/files.ts";
import { DefinitionError, type DefinitionFile, type ReadImport } from "../../idl/operation.ts";
import type { RequestContext } from "./adapter.ts";
import { isUrl, type Source } from "./source.ts";

/**
 * A source's definition, and the way to its imports. `anyFolderAbove` is for formats whose imports count from a root.
 * A definition from a URL never reaches the disk, and a crawled one neither the network nor files outside its
 * `importPaths`.
 */
export async function openDefinition(
  source: Source,
  context: RequestContext,
  { anyFolderAbove }: { anyFolderAbove: boolean },
): Promise<{ file: DefinitionFile; readImport: ReadImport }> {
  const { definition = "", importPaths = [], crawled } = source;
  const { definition_bytes } = context.limits;
  const texts = new Map<string, DefinitionFile>();
  let bytesRead = 0;
  const count = (name: string, bytes: number) => {
    bytesRead += bytes;
    if (bytesRead <= definition_bytes) return;
    const message = `${name} takes the description past ${definition_bytes} bytes.`;
    throw new LoregateError("limit_exceeded", message, "Raise `limits.definition_bytes` in the settings.");
  };
  const keep = (name: string, bytes: Uint8Array) => {
    const file = { name, text: toText(bytes) };
    if (file.text.includes("\0"))
      throw new DefinitionError(name, 1, "it is not UTF-8 text", "Save it as UTF-8, not UTF-16.");
    texts.set(name, file);
    return file;
  };

  const fromDisk = (name: string): DefinitionFile | undefined => {
    const size = sizeOf(name);
    if (size === undefined || texts.has(name)) return texts.get(name);
    const real = realpathSync.native(name);
    if (crawled && !importPaths.some((folder) => isInside(realFolder(folder), real))) return undefined;
    count(name, size);
    return keep(name, readFileSync(name));
  };
  const fromUrl = async (url: URL, mayBeMissing: boolean): Promise<DefinitionFile | undefined> => {
    const name = url.origin + url.pathname;
    if (texts.has(name)) return texts.get(name);
    const { download } = await import("./http/download.ts");
    // Credentials go only where a person said that they go.
    const named = [definition, source.address ?? definition].map((address) => URL.parse(address)?.origin);
    const isTrusted = named.every((origin) => origin === url.origin);
    const bytes = await download(url, source, isTrusted ? context : { ...context, headers: {} }, mayBeMissing);
    if (bytes) count(name, bytes.length);
    return bytes && keep(name, bytes);
  };

  const readImport: ReadImport = async (reference, from) => {
    if (isUrl(reference) || isUrl(from)) {
      const url = URL.parse(reference, isUrl(from) ? from : undefined);
      return url && isUrl(url.href) && !crawled ? fromUrl(url, true) : undefined;
    }
    const folders = anyFolderAbove ? [path.dirname(from), ...importPaths, ...foldersAbove(from)] : [path.dirname(from)];
    for (const folder of folders) {
      const name = path.resolve(folder, reference);
      const found =
        name === from && anyFolderAbove ? undefined : (fromDisk(name) ?? fromDisk(name.replaceAll("%20", " ")));
      if (found) return found;
    }
    return undefined;
  };

  const file = isUrl(definition) ? await fromUrl(new URL(definition), false) : fromDisk(definition);
  if (file) return { file, readImport };
  throw new LoregateError(
    "not_found",
    `There is no file ${definition}.`,
    "Name the API's definition by its path or URL.",
  );
}

function sizeOf(file: string): number | undefined {
  try {
    const stats = statSync(file);
    return stats.isFile() ? stats.size : undefined;
  } catch {
    return undefined;
  }
}

function foldersAbove(file: string): string[] {
  const folder = path.dirname(file);
  return folder === file ? [] : [folder, ...foldersAbove(folder)];
}
