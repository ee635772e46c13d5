// Writes docs/reference.md from the code. With --check it only says whether the page is current.
// Run it with tsx, which reads the TypeScript sources: npm run docs
import { readFileSync, writeFileSync } from "node:fs";
import * as z from "zod";
import { ERROR_CODES } from "../src/base/error-codes.ts";
import { settingsSchema } from "../src/base/settings/schema.ts";
import { buildProgram } from "../src/cli/program.ts";
import { listTools } from "../src/tools/listing.ts";

const PAGE = new URL("../docs/reference.md", import.meta.url);

const code = (text) => `\`${text}\``;
const prose = (text = "") => text.replace(/`[^`]*`|</g, (match) => (match === "<" ? "\\<" : match));
const table = (heading, rows) =>
  [heading, heading.map(() => "---"), ...rows]
    .map((row) => `| ${row.map((cell) => String(cell).replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");

function typeOf(schema) {
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(", or ");
  if (schema.enum || "const" in schema) return (schema.enum ?? [schema.const]).map(code).join(", ");
  return schema.type === "array" ? `list of ${typeOf(schema.items)}` : schema.type;
}

function toolSection({ name, description, inputSchema: { properties, required = [] } }) {
  const rows = Object.entries(properties)
    .filter(([key]) => key !== "max_tokens" && key !== "cursor")
    .map(([key, schema]) => [
      code(key) + (required.includes(key) ? "" : " (optional)"),
      typeOf(schema),
      prose(schema.description),
    ]);
  return [`### ${name}`, prose(description), table(["argument", "type", "meaning"], rows)];
}

function commandRows(command, before) {
  const name = `${before} ${command.name()}`.trim();
  const help = command.createHelp();
  const shown = help.visibleCommands(command).filter((inner) => command.commands.includes(inner));
  if (shown.length > 0) return shown.flatMap((inner) => commandRows(inner, name));
  const usage = `${name} ${command.usage().replace("[options]", "")}`.replace(/\s+/g, " ").trim();
  const flags = command.options.map((option) => `${code(option.flags)} ${prose(help.optionDescription(option))}`);
  return [[code(usage), prose(command.description()), flags.join("<br>")]];
}

function settingRows(schema, key) {
  const object = schema.anyOf?.find(({ properties }) => properties) ?? schema;
  const join = (inner) => (key ? `${key}.${inner}` : inner);
  if (object.properties)
    return Object.entries(object.properties).flatMap(([inner, value]) => settingRows(value, join(inner)));
  if (object.additionalProperties?.properties) return settingRows(object.additionalProperties, join("NAME"));
  if (object.items?.properties) return settingRows(object.items, `${key}[]`);
  const fallback = schema.default === undefined ? "" : code(JSON.stringify(schema.default));
  return [[code(key), typeOf(schema), fallback, prose(schema.description)]];
}

const program = await buildProgram();
const page = `${[
  "# Reference",
  "Generated from the code by `npm run docs`.",
  "## Tools",
  "Every tool also takes `max_tokens` and `cursor`. [Tools](tools.md) describes those, targets and the answers.",
  ...listTools().flatMap(toolSection),
  "## Commands",
  "`--home DIR` works before or after any command. Results go to standard output, progress and logs to standard error. The exit status is 0 when done, 1 on a failure and 2 on wrong usage.",
  table(
    ["command", "does", "flags"],
    program.commands.flatMap((command) => commandRows(command, "")),
  ),
  "## Settings",
  `The keys of \`loregate.yaml\` in the home. All are optional, and \`\${NAME}\` in a value reads the environment.`,
  table(
    ["key", "type", "default", "meaning"],
    settingRows(z.toJSONSchema(settingsSchema, { unrepresentable: "any" }), ""),
  ),
  "## Error codes",
  table(
    ["code", "meaning"],
    Object.entries(ERROR_CODES).map(([name, meaning]) => [code(name), prose(meaning)]),
  ),
].join("\n\n")}\n`;

if (!process.argv.includes("--check")) writeFileSync(PAGE, page);
else if (readFileSync(PAGE, "utf8") !== page) {
  console.error("docs/reference.md is out of date. Run `npm run docs`.");
  process.exitCode = 1;
}
