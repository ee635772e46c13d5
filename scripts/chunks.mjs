// Turns esbuild's chunks, which are ES modules, into scripts for src/cli/launch.ts: only a script can use a code cache.
// A chunk becomes a function that returns its exports. Its imports become constants, which cost nothing in hot code,
// so no module may assign to an export. All else keeps its place, so that the source map still fits.
import { readFileSync } from "node:fs";
import path from "node:path";
import { transformSync } from "esbuild";
import { parseSync } from "oxc-parser";

const archiveModule = transformSync(readFileSync(new URL("../src/cli/archive.ts", import.meta.url)), { loader: "ts" });
const { archiveOf } = await import(`data:text/javascript,${encodeURIComponent(archiveModule.code)}`);

/** As long as the word "import". */
const LATER = "$later";
/** esbuild ends a chunk with one of these: the second if it stands for a CommonJS module. */
const EXPORTS = /export\s*\{([^{}]*)\};\s*$/;
const DEFAULT_EXPORT = /export\s+default\s+(\w+\(\));\s*$/;

const nameOf = (file) => `./${path.basename(file, ".map")}`;

/** Pairs of a local name and the name that it is exported by. */
function exportsOf(text) {
  const list = EXPORTS.exec(text)?.[1].split(",") ?? [];
  return list.map((one) => one.trim().split(/\s+as\s+/)).map(([local, name = local]) => [local, name]);
}

function constantsFor({ moduleRequest, entries }) {
  const source = `$load(${JSON.stringify(moduleRequest.value)})`;
  // A chunk may export nothing, as when it held only an enum whose values were written in place.
  if (entries.length === 0) return `${source};`;
  const whole = entries.find(({ importName }) => importName.kind === "NamespaceObject");
  const named = entries
    .filter((entry) => entry !== whole)
    .map(({ importName, localName }) => `${importName.name ?? "default"}:${localName.value}`);
  return `const{${named}}=${source}${whole ? `,${whole.localName.value}=${source}` : ""};`;
}

function scriptOf(text) {
  // Such a module gets its values late, and an importer would keep those from before.
  const [late] = exportsOf(text).find(([local]) => local.startsWith("init_")) ?? [];
  if (late) throw new Error(`An ES module that several chunks share is loaded with require: ${late}`);
  const { staticImports, dynamicImports } = parseSync("chunk.mjs", text).module;
  const edits = [
    ...staticImports.map(({ start, end }) => [start, text.slice(start, end).replace(/./g, " ")]),
    ...dynamicImports.map(({ start }) => [start, LATER]),
  ].sort(([a], [b]) => a - b);
  let body = "";
  for (const [start, written] of edits) body += text.slice(body.length, start) + written;
  body = (body + text.slice(body.length))
    .replace(EXPORTS, () => `return{${exportsOf(text).map(([local, name]) => `${name}:${local}`)}}`)
    .replace(DEFAULT_EXPORT, "return{__proto__:$1,default:$1}");
  const head = `(function($load,${LATER},require,packageUrl){"use strict";${staticImports.map(constantsFor).join("")}`;
  // One wide character, in a regular expression, would double the memory that the text takes.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${head}\n${body}\n});\n`.replace(/[\x80-\uffff]/g, escaped);
}

/** All chunks as one archive, and its source map. */
export function programOf(outputFiles) {
  const chunks = outputFiles.filter((file) => file.path.endsWith(".js"));
  const scripts = new Map(chunks.map((file) => [nameOf(file.path), scriptOf(file.text)]));
  const maps = new Map(outputFiles.filter((file) => !chunks.includes(file)).map((map) => [nameOf(map.path), map]));
  const sections = [];
  let line = 1;
  for (const [name, script] of scripts) {
    if (maps.has(name)) sections.push({ offset: { line: line + 1, column: 0 }, map: JSON.parse(maps.get(name).text) });
    line += script.split("\n").length - 1;
  }
  return {
    program: archiveOf(new Map([...scripts].map(([name, script]) => [name, Buffer.from(script)]))),
    sourceMap: JSON.stringify({ version: 3, sections }),
  };
}
