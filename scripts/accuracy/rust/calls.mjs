// Prints the calls of functions that rust-analyzer resolves, for ../compare-calls.ts with --functions.
// Usage, from the workspace's folder: rust-analyzer lsif . | node PATH/calls.mjs > calls.tsv
import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const CALL = /(?<!\bfn |\w)([a-z_]\w*)(?:::<[^()]*>)?\(/g;
const KEYWORD = /^(pub|fn|if|match|in|cfg|derive|allow)$/;

const [paths, ranges, contents, next, definitions, items] = Array.from({ length: 6 }, () => new Map());
for await (const row of createInterface({ input: process.stdin })) {
  const { id, label, uri, start, outV, inV, inVs, document, property } = JSON.parse(row);
  if (label === "document") paths.set(id, relative(".", fileURLToPath(uri)));
  else if (label === "range") ranges.set(id, start);
  else if (label === "contains") contents.set(outV, inVs);
  else if (label === "next") next.set(outV, inV);
  else if (label === "textDocument/definition") definitions.set(outV, inV);
  else if (label === "item" && !property) items.set(outV, { document, range: inVs[0] });
}

const own = new Map();
for (const [id, path] of paths) if (!/^(\.\.|target)\//.test(path)) own.set(id, readFileSync(path, "utf8").split("\n"));

for (const [id, lines] of own) {
  const byPlace = new Map(
    (contents.get(id) ?? []).map((range) => [`${ranges.get(range).line}:${ranges.get(range).character}`, range]),
  );
  for (const [line, text] of lines.entries()) {
    for (const { 1: name, index } of /^\s*\/\//.test(text) ? [] : text.matchAll(CALL)) {
      if (KEYWORD.test(name)) continue;
      const range = byPlace.get(`${line}:${index}`);
      const target = items.get(definitions.get(next.get(range)));
      const at = target && ranges.get(target.range);
      const isFunction = at && own.get(target.document)?.[at.line].slice(0, at.character).endsWith("fn ");
      // A name without a range lies in a string, or in code that this configuration leaves out.
      const place = isFunction ? `${paths.get(target.document)}:${at.line + 1}` : "";
      console.log([`${paths.get(id)}:${line + 1}`, range === undefined ? "?" : name, place].join("\t"));
    }
  }
}
