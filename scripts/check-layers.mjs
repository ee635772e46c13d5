// Fails when an import in src/ runs up the layers, crosses a forbidden line, or closes a circle.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { parseSync } from "oxc-parser";

const LAYERS =
  "cli export server web api crawler tools pack gateway indexer wiki search graph wiring languages idl models base".split(
    " ",
  );
const FORBIDDEN = {
  server: ["web"],
  gateway: ["indexer", "wiki", "graph", "languages"],
  tools: ["gateway"],
  pack: ["gateway"],
  languages: ["models"],
  idl: ["models"],
};
const root = process.argv[2] ?? "src";

/** The project's own files that a file imports. Imports of types vanish at run time, so they close no circle. */
function importsOf(file) {
  const source = readFileSync(path.join(root, file), "utf8");
  const { staticImports, staticExports, dynamicImports } = parseSync(file, source).module;
  return [
    ...staticImports.map(({ moduleRequest, entries }) => ({
      name: moduleRequest.value,
      typeOnly: entries.length > 0 && entries.every((entry) => entry.isType),
    })),
    ...staticExports
      .flatMap(({ entries }) => entries.filter((entry) => entry.moduleRequest))
      .map((entry) => ({ name: entry.moduleRequest.value, typeOnly: entry.isType })),
    ...dynamicImports.map(({ moduleRequest: { start, end } }) => ({ name: source.slice(start + 1, end - 1) })),
  ]
    .filter(({ name }) => name.startsWith("."))
    .map(({ name, typeOnly }) => ({ target: path.posix.join(path.posix.dirname(file), name), typeOnly }));
}

const imports = new Map(
  readdirSync(root, { recursive: true })
    .map((file) => file.replaceAll(path.sep, "/"))
    .filter((file) => /\.tsx?$/.test(file) && !file.includes("/fixtures/"))
    .map((file) => [file, importsOf(file)]),
);
const layerOf = (file) => file.split("/")[0];
const faults = [];

for (const [file, targets] of imports) {
  const from = layerOf(file);
  if (!LAYERS.includes(from)) faults.push(`${file} is in no layer`);
  for (const { target } of targets.filter(({ target }) => imports.has(target))) {
    const to = layerOf(target);
    if (LAYERS.indexOf(to) < LAYERS.indexOf(from)) faults.push(`${file} imports ${target} from a higher layer`);
    else if (FORBIDDEN[from]?.includes(to)) faults.push(`${file} imports ${target}: ${from}/ must not know ${to}/`);
    else if (from === "web" && to !== "web" && to !== "api")
      faults.push(`${file} imports ${target}: web/ uses the API`);
  }
}

const finished = new Set();
function findCircles(file, trail) {
  if (trail.includes(file)) faults.push(`circle: ${[...trail.slice(trail.indexOf(file)), file].join(" -> ")}`);
  if (trail.includes(file) || finished.has(file)) return;
  for (const { target, typeOnly } of imports.get(file) ?? []) if (!typeOnly) findCircles(target, [...trail, file]);
  finished.add(file);
}
for (const file of imports.keys()) findCircles(file, []);

console.log(faults.join("\n") || `The imports of ${imports.size} files follow the layers.`);
process.exitCode = faults.length > 0 ? 1 : 0;
