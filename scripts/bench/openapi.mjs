// GitHub's REST description as tools: how long `registry add` takes, and whether every operation gives a valid tool.
// usage: node scripts/bench/openapi.mjs [--runs 5] [DESCRIPTION.json]
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { Ajv2020 } from "ajv/dist/2020.js";
import { githubDescription } from "./gateway/github.mjs";
import { loregateCommand, median, printTable, scratchFolder, timeCommand } from "./support/measure.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: "string", default: "5" } },
});
const file = positionals[0] ?? githubDescription();

/** What would make a client refuse the tool, by a validator that loregate does not use. */
function faultOf({ name, inputSchema }) {
  if (!/^[\w-]{1,48}$/.test(name)) return "its name";
  if (inputSchema.type !== "object" || ["oneOf", "anyOf", "allOf"].some((key) => key in inputSchema)) return "its root";
  if (Object.keys(inputSchema.properties).some((key) => !/^[\w.-]{1,64}$/.test(key))) return "an argument's name";
  try {
    JSON.stringify(inputSchema, (_, value) => {
      if (value?.type === "array" && !value.items) throw new Error("an array has no items");
      return value;
    });
    validator.compile(inputSchema);
  } catch (error) {
    return error.message;
  }
}
const validator = new Ajv2020({ strict: false, validateFormats: false, code: { optimize: false } });

const [adding, parsing] = [[], []];
const parse = { command: process.execPath, args: ["-e", "JSON.parse(fs.readFileSync(process.argv[1], 'utf8'))", file] };
let home;
for (let run = 0; run < Number(values.runs); run++) {
  home = scratchFolder();
  adding.push(await timeCommand(loregateCommand(home, "registry", "add", "subject", "--openapi", file)));
  parsing.push(await timeCommand(parse));
}

const { command, args } = loregateCommand(home, "registry", "show", "subject", "--json");
const { tools } = JSON.parse(execFileSync(command, args, { maxBuffer: Infinity }));
const operations = Object.values(JSON.parse(readFileSync(file, "utf8")).paths)
  .flatMap(Object.keys)
  .filter((key) => /^(get|put|post|delete|options|head|patch|trace)$/.test(key));
const faults = tools.map((tool) => [tool.name, faultOf(tool)]).filter(([, fault]) => fault);
const valid = new Set(tools.map(({ name }) => name)).size - faults.length;
const [addMs, parseMs] = [adding, parsing].map((runs) => median(runs.map(({ ms }) => ms)));
printTable(
  ["operations", "valid tools", "registry add, s", "peak MB", "Node only parsing the file, s", "ratio"],
  [
    [
      operations.length,
      valid,
      (addMs / 1000).toFixed(2),
      adding[0].peakMb.toFixed(0),
      (parseMs / 1000).toFixed(2),
      (addMs / parseMs).toFixed(1),
    ],
  ],
);
for (const [name, fault] of faults) console.log(`${name}: ${fault}`);
if (valid !== operations.length) process.exitCode = 1;
