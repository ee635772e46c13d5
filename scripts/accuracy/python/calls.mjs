// Prints the calls that pyright resolves, as the table that compare-calls.ts reads.
// Usage: node calls.mjs REPOSITORY TOOLS [FOLDER…], where TOOLS is a folder with `npm install pyright vscode-jsonrpc@8`.
import { execFileSync, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const [repository, tools, ...folders] = process.argv.slice(2);
const root = path.resolve(repository);
const require = createRequire(path.resolve(tools, "package.json"));
const run = (command, args) => execFileSync(command, args, { cwd: root, encoding: "utf8", maxBuffer: 2 ** 30 });
const pythonFiles = (...within) =>
  run("git", ["ls-files", "-z", ...within])
    .split("\0")
    .filter((file) => file.endsWith(".py"));

const lister = path.join(import.meta.dirname, "call_sites.py");
const { calls, definitions } = JSON.parse(run("python3", [lister, ...pythonFiles()]));
const wanted = new Set(pythonFiles(...folders));

const server = spawn(process.execPath, [require.resolve("pyright/langserver.index.js"), "--stdio"]);
const connection = require("vscode-jsonrpc/node").createMessageConnection(server.stdout, server.stdin);
connection.onRequest(() => null);
connection.listen();
const rootUri = pathToFileURL(root).href;
await connection.sendRequest("initialize", {
  processId: process.pid,
  capabilities: {},
  workspaceFolders: [{ uri: rootUri, name: "repository" }],
});
await connection.sendNotification("initialized", {});
await connection.sendNotification("workspace/didChangeConfiguration", { settings: {} });

/** The name and place of a callee's definition; "?" for an unknown value, a variable, or several definitions. */
async function definitionOf(uri, line, character) {
  const request = { textDocument: { uri }, position: { line: line - 1, character } };
  const found = (await connection.sendRequest("textDocument/definition", request)) ?? [];
  const places = found.map(
    ({ uri, range: { start } }) => `${path.relative(root, fileURLToPath(uri))}:${start.line + 1}:${start.character}`,
  );
  if (places.length > 0 && places.every((place) => place.startsWith(".."))) return ["outside"];
  const defined = [...new Set(places)].filter((place) => definitions[place]);
  const isOwn = places.every((place) => !place.startsWith(".."));
  return defined.length === 1 && isOwn ? [definitions[defined[0]], defined[0].replace(/:\d+$/, "")] : ["?"];
}

let open;
for (const [file, line, column, isNamed] of calls.filter(([file]) => wanted.has(file))) {
  const uri = pathToFileURL(path.join(root, file)).href;
  if (uri !== open) {
    if (open) await connection.sendNotification("textDocument/didClose", { textDocument: { uri: open } });
    const text = readFileSync(path.join(root, file), "utf8");
    await connection.sendNotification("textDocument/didOpen", {
      textDocument: { uri, languageId: "python", version: 1, text },
    });
    open = uri;
  }
  console.log([`${file}:${line}`, ...(isNamed ? await definitionOf(uri, line, column) : ["?"])].join("\t"));
}
server.kill();
connection.dispose();
