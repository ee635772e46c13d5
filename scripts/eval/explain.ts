// Prints the best hits for a query in a home, each with the points of its score.
import { parseArgs } from "node:util";
import { openHome } from "../../src/base/home.ts";
import { LiveSettings } from "../../src/base/settings/load.ts";
import { Gateway } from "../../src/gateway/gateway.ts";
import { ToolSearch } from "../../src/gateway/search/tool-search.ts";
import { readIndex } from "../../src/indexer/reader.ts";
import { rankPassages } from "../../src/search/rank.ts";

const text = { type: "string" } as const;
const { values, positionals } = parseArgs({
  options: { home: text, terms: text, limit: text, tools: { type: "boolean" } },
  allowPositionals: true,
});
const query = positionals.join(" ");
const limit = Number(values.limit ?? 10);
if (!query || !(limit >= 1)) {
  console.error("usage: npx tsx scripts/eval/explain.ts QUERY [--home DIR] [--limit N] [--terms A,B | --tools]");
  process.exit(2);
}
const home = openHome(values.home);

async function passages() {
  const { ranked } = await readIndex(home, (reading) =>
    rankPassages(reading, query, {}, limit, values.terms?.split(",")),
  );
  return ranked.slice(0, limit).map((hit) => ({ name: `${hit.file.path}:${hit.first}-${hit.last}`, ranking: hit }));
}

async function tools() {
  const gateway = new Gateway(home, new LiveSettings(home));
  const servers = gateway.registry.records().flatMap(({ name }) => gateway.directory.served(name) ?? []);
  const scope = { servers, allows: () => true, limit, perServer: limit };
  const hits = await new ToolSearch(home).find(gateway.settings.current, { query }, scope);
  await gateway.close();
  return hits.map(({ server, tool, ranking }) => ({ name: `${server.name}/${tool.name}`, ranking }));
}

for (const { name, ranking } of await (values.tools ? tools() : passages())) {
  const explanation = ranking?.explain().filter(({ points }) => points !== 0) ?? [];
  if (!ranking) console.log(`       ${name}, which the query names`);
  else if (explanation.length === 0) console.log(`       ${name}, which finds what a better hit needs`);
  else console.log(`${ranking.score.toFixed(3).padStart(6)} ${name}`);
  for (const { name, points } of explanation) console.log(`${points.toFixed(3).padStart(13)} ${name}`);
}
