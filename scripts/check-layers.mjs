// Fails when an import in src/ runs up the layers, crosses a forbidden line, or closes a circle among the files and
// sub-folders of any folder. Imports of types count too. The layers are the rows of the table in docs/architecture.md.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { parseSync } from "oxc-parser";

const LAYERS = [...readFileSync("docs/architecture.md", "utf8").matchAll(/^\| `(?!src)(\w+)\/` /gm)].map(
  ([, name]) => name,
);
const FORBIDDEN = {
  server: ["web"],
  gateway: ["indexer", "wiki", "graph", "languages"],
  tools: ["gateway"],
  pack: ["gateway"],
  check: ["gateway"],
  wiring: ["models"],
  languages: ["models"],
  idl: ["models"],
};
const root = process.argv[2] ?? "src";

/** The project's own files that a file imports. */
function importsOf(file) {
  const source = readFileSync(path.join(root, file), "utf8");
  const { staticImports, staticExports, dynamicImports } = parseSync(file, source).module;
  return [
    ...[...staticImports, ...staticExports.flatMap(({ entries }) => entries)].map((one) => one.moduleRequest?.value),
    ...dynamicImports.map(({ moduleRequest: { start, end } }) => source.slice(start + 1, end - 1)),
  ]
    .filter((name) => name?.startsWith("."))
    .map((name) => path.posix.join(path.posix.dirname(file), name));
}

/** The two entries of one folder that hold these files: "graph/targets" and "graph/model.ts", say. */
function siblingsOf(file, target) {
  const [from, to] = [file.split("/"), target.split("/")];
  const depth = from.findIndex((step, index) => step !== to[index]) + 1;
  return [from.slice(0, depth).join("/"), to.slice(0, depth).join("/")];
}

const imports = new Map(
  readdirSync(root, { recursive: true })
    .map((file) => file.replaceAll(path.sep, "/"))
    .filter((file) => /\.tsx?$/.test(file) && !file.includes("/fixtures/"))
    .map((file) => [file, importsOf(file)]),
);
const layerOf = (file) => file.split("/")[0];
const faults = [];
const uses = new Map();

for (const [file, targets] of imports) {
  const from = layerOf(file);
  if (!LAYERS.includes(from)) faults.push(`${file} is in no layer`);
  for (const target of targets.filter((target) => imports.has(target))) {
    const [user, used] = siblingsOf(file, target);
    uses.set(user, (uses.get(user) ?? new Set()).add(used));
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
  for (const target of uses.get(file) ?? []) findCircles(target, [...trail, file]);
  finished.add(file);
}
for (const file of uses.keys()) findCircles(file, []);

console.log(faults.join("\n") || `The imports of ${imports.size} files follow the layers.`);
process.exitCode = faults.length > 0 ? 1 : 0;
