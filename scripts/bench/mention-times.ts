// The time that mentions add to an answer, on a home that is indexed already.
//   npx tsx scripts/bench/mention-times.ts HOME COMMON_WORD
import { LOCAL_CALLER } from "../../src/base/caller.ts";
import { openHome } from "../../src/base/home.ts";
import { LiveSettings } from "../../src/base/settings/load.ts";
import { mentionsOf, soughtFor } from "../../src/search/mentions/mentions.ts";
import { Knowledge } from "../../src/tools/knowledge.ts";

const SAMPLES = 200;
const ROUNDS = 5;
const [folder = "", word = ""] = process.argv.slice(2);
const home = openHome(folder);
const knowledge = new Knowledge(home, new LiveSettings(home));

/** CPU time, which other load on the machine changes least. */
async function cpuMs(work: () => unknown): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}
const at = (share: number, times: number[]) =>
  times.sort((a, b) => a - b)[Math.floor(times.length * share)]?.toFixed(1);

const places = await knowledge.reader.read(undefined, ({ catalog }) => {
  const files = catalog.repos.flatMap(({ name }) => catalog.filesUnder(name)).filter(({ language }) => language);
  console.log(`${files.reduce((sum, { lines }) => sum + lines, 0)} lines of code`);
  const nodes = files
    .filter(({ role }) => role === "own")
    .flatMap((file) => catalog.symbolsIn(file).map(({ id }) => id));
  return Array.from({ length: SAMPLES }, (_, index) => nodes[Math.floor((index * nodes.length) / SAMPLES)] ?? 0);
});
const added: number[] = [];
for (const id of places) {
  await knowledge.reader.read(undefined, async (reading) => {
    const node = reading.catalog.node(id);
    if (!node) return;
    added.push(
      await cpuMs(async () => mentionsOf(reading, await soughtFor(reading, { kind: "symbol", node, copies: [node] }))),
    );
  });
}
console.log(`mentions of a definition: median ${at(0.5, added)} ms, 90th percentile ${at(0.9, added)} ms`);

const pages: number[] = [];
let answer: Record<string, unknown> = {};
for (let round = 0; round < ROUNDS; round++) {
  pages.push(
    await cpuMs(async () => {
      ({ answer } = await knowledge.call(
        "rag_search",
        { query: word, cursor: answer.next_cursor },
        { caller: LOCAL_CALLER },
      ));
    }),
  );
}
console.log(`"${word}" on ${answer.total} lines: median ${at(0.5, pages)} ms a page`);
await knowledge.close();
