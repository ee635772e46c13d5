// What programs may rely on, as one line for each fact. An addition adds lines; a break takes one away.
import { Client } from "@modelcontextprotocol/client";
import { InMemoryTransport } from "@modelcontextprotocol/server";
import { Hono } from "hono";
import * as z from "zod";
import { LOCAL_CALLER } from "../../src/base/caller.ts";
import { ERROR_CODES } from "../../src/base/error-codes.ts";
import { openHome } from "../../src/base/home.ts";
import { LiveSettings } from "../../src/base/settings/load.ts";
import { settingsSchema } from "../../src/base/settings/schema.ts";
import { buildProgram } from "../../src/cli/program.ts";
import { schemaWithHandler } from "../../src/crawler/handlers.ts";
import { Gateway } from "../../src/gateway/gateway.ts";
import { mcpServer, serviceOf } from "../../src/gateway/serve/mcp-server.ts";
import { Identities } from "../../src/server/identity/identities.ts";
import { PUBLIC_ROUTES, ROUTES } from "../../src/server/routes.ts";
import { Knowledge } from "../../src/tools/knowledge.ts";
import { listTools } from "../../src/tools/listing.ts";

const CALLS = {
  wiki_list_modules: { parent: "shop" },
  wiki_get_module: { module_id: "shop/money" },
  wiki_get_decisions: { id: "001-cents.md" },
  graph_get_symbol: { target: "refund" },
  graph_neighbors: { target: "refund", direction: "out" },
  graph_impact: { target: "round_cents" },
  rag_search: { query: "refund", sources: ["code"] },
  context_pack: { intent: "explain", target: "refund" },
  no_such_tool: {},
};

/** `required` is one line, so that a new key which must be given is a break. */
function schemaLines(name, schema, { withRequired = true } = {}) {
  const inner = (suffix, part) => schemaLines(name + suffix, part, { withRequired });
  if (schema.anyOf) return schema.anyOf.flatMap((choice) => inner("", choice));
  const bounds = ["minimum", "maximum", "maxLength", "maxItems", "default"].filter((key) => key in schema);
  const limits = withRequired ? bounds.map((key) => `${key} ${JSON.stringify(schema[key])}`) : [];
  return [
    `${name}: ${[schema.type, ...limits].join(", ")}`,
    ...(schema.enum ?? []).map((value) => `${name}: takes ${value}`),
    ...(withRequired && schema.properties ? [`${name}: requires ${schema.required?.toSorted() ?? "nothing"}`] : []),
    ...Object.entries(schema.properties ?? {}).flatMap(([key, part]) => inner(`.${key}`, part)),
    ...(schema.items ? inner("[]", schema.items) : []),
    ...(schema.additionalProperties?.type ? inner(".*", schema.additionalProperties) : []),
  ];
}

function shapeLines(name, value) {
  if (Array.isArray(value)) return [`${name}: array`, ...value.flatMap((item) => shapeLines(`${name}[]`, item))];
  if (typeof value !== "object" || value === null) return [`${name}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, part]) => shapeLines(`${name}.${key}`, part));
}

function commandLines(command, before = "command") {
  const name = `${before} ${command.name()}`;
  const { registeredArguments: args, options } = command;
  const choices = (label, { argChoices = [] }) => argChoices.map((choice) => `${name} ${label}: takes ${choice}`);
  const flagLines = (option) => [
    ...[option.long, option.short].filter(Boolean).map((flag) => `${name} ${flag}${option.required ? " VALUE" : ""}`),
    ...(option.defaultValue === undefined ? [] : [`${name} ${option.long}: default ${option.defaultValue}`.trim()]),
    ...choices(option.long, option),
  ];
  const mandatory = options.filter((option) => option.mandatory).map(({ long }) => ` and ${long}`);
  return [
    // An argument that becomes optional is no break, so each count that is enough has a line.
    ...[...args, {}].flatMap(({ required }, count) =>
      required ? [] : `${name}: requires ${count} arguments${mandatory.join("")}`,
    ),
    ...args.flatMap((arg, index) => [
      `${name} argument ${index + 1}${arg.variadic ? " and more" : ""}`,
      ...choices(`argument ${index + 1}`, arg),
    ]),
    ...options.flatMap(flagLines),
    ...command.commands.flatMap((inner) => commandLines(inner, name)),
  ];
}

function routeLines(services) {
  return Object.entries({ "public route": PUBLIC_ROUTES, route: ROUTES }).flatMap(([kind, mounts]) => {
    const app = new Hono();
    for (const mount of mounts) mount(app, services);
    return app.routes.map(({ method, path }) => `${kind} ${method} ${path.replace(/:\w+/g, ":name")}`);
  });
}

async function omniTools(gateway) {
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  await mcpServer(serviceOf(gateway, "omni", schemaWithHandler), { caller: LOCAL_CALLER }).connect(theirs);
  const client = new Client({ name: "surface", version: "1" });
  await client.connect(ours);
  return (await client.listTools()).tools;
}

/** `folder` is a release's home, indexed. */
export async function surfaceOf(folder) {
  const home = openHome(folder);
  const settings = new LiveSettings(home);
  const [gateway, knowledge] = [new Gateway(home, settings), new Knowledge(home, settings)];
  const identities = new Identities(home, settings, true);
  const lines = [
    ...listTools().flatMap(({ name, inputSchema }) => schemaLines(`tool ${name}`, inputSchema)),
    ...(await omniTools(gateway)).flatMap(({ name, inputSchema }) => schemaLines(`omni ${name}`, inputSchema)),
    ...commandLines(await buildProgram()),
    ...routeLines({ home, settings, gateway, knowledge, identities, onStop() {} }),
    ...schemaLines("settings", z.toJSONSchema(settingsSchema, { unrepresentable: "any" }), { withRequired: false }),
    ...Object.keys(ERROR_CODES).map((code) => `error ${code}`),
  ];
  for (const [tool, args] of Object.entries(CALLS)) {
    const { text } = await knowledge.call(tool, args, { caller: LOCAL_CALLER });
    const { meta, ...answer } = JSON.parse(text);
    const { notes, roots, ...always } = meta;
    lines.push(...shapeLines(`answer ${tool}`, answer), ...shapeLines("answer meta", always));
  }
  identities.tokens.close();
  await Promise.all([gateway.close(), knowledge.close()]);
  return [...new Set(lines)].sort();
}
