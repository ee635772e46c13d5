import { type FileRole, roleOf } from "../../base/file-roles.ts";
import { toText } from "../../base/files.ts";
import type { FileSource, Repo } from "../../graph/model.ts";
import { sourceOfPath } from "../../wiki/locations.ts";

const SECRET_NAME =
  /(^|\/)(\.netrc|\.pgpass|\.pypirc|\.git-credentials|id_(rsa|dsa|ecdsa|ed25519)|[^/]+\.(pem|key|p8|p12|pfx|ppk|jks|keystore))$/i;
const BINARY_NAME =
  /\.(png|jpe?g|gif|webp|avif|ico|bmp|tiff?|pdf|zip|t?gz|bz2|xz|7z|jar|class|wasm|so|dylib|dll|exe|pyc|mo|woff2?|[ot]tf|eot|mp[34]|wav|ogg|mov|webm)$/i;
const MINIFIED_NAME = /[.-]min\.(js|mjs|css)$|\.(js|mjs|cjs|css|ts)\.map$/i;
const MINIFIABLE = /\.([cm]?js|css|json|svg)$/i;
const MINIFIED_LINE_CHARS = 500;
const ONLY_A_KEY = /^\s*-----BEGIN [A-Z ]*PRIVATE KEY/;

const DOCUMENT =
  /\.(md|mdx|markdown|rst|adoc|asciidoc|org|txt|tex)$|(^|\/)(readme|changelog|changes|contributing|license|licence|notice|authors)$/i;
const NOT_A_DOCUMENT = /(^|\/)(CMakeLists|requirements[^/]*|constraints|robots)\.txt$/i;

export function reasonToSkipName(name: string): string | undefined {
  if (SECRET_NAME.test(name)) return "may hold secrets";
  if (BINARY_NAME.test(name)) return "binary";
  return MINIFIED_NAME.test(name) ? "minified" : undefined;
}

export function reasonToSkipContent(name: string, bytes: Buffer): string | undefined {
  if (bytes.subarray(0, 8000).includes(0)) return "binary, or text in UTF-16";
  if (ONLY_A_KEY.test(bytes.toString("latin1", 0, 100))) return "may hold secrets";
  if (!MINIFIABLE.test(name) || bytes.length < 10 * MINIFIED_LINE_CHARS) return undefined;
  return bytes.length / countLines(toText(bytes)) > MINIFIED_LINE_CHARS ? "minified" : undefined;
}

export function countLines(text: string): number {
  let lines = text === "" || text.endsWith("\n") ? 0 : 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}

/** `name` is the path in the repository. */
export function classify(name: string, rootKind: Repo["kind"], text: string): { source: FileSource; role: FileRole } {
  const isDocument = DOCUMENT.test(name) && !NOT_A_DOCUMENT.test(name);
  const source = sourceOfPath(name, rootKind) ?? (isDocument ? "docs" : "code");
  return { source, role: source === "wiki" || source === "decisions" ? "own" : roleOf(name, text) };
}
