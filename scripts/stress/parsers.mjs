// Puts a long run of one sign into a sample of each kind of file, at seeded places. None may take a reader long.
// usage: npx tsx scripts/stress/parsers.mjs [PLACES_FOR_EACH_SIGN] [KIND...]
import { factsOf, filesByKind, OTHER_READERS, SIGNS } from "../../test/languages/parsers.ts";
import { seeded } from "../bench/support/seeded.mjs";

const RUN_CHARS = 40_000;
/** Most linear readers need a tenth of this, and a quadratic one several times as much. */
const MOST_CPU_MS = 1000;

/** Libraries parse these, or the code in them. Their recovery from errors is quadratic, and is cut short only after some seconds. */
const OF_LIBRARIES =
  /^(\.([ch](pp|c)?|cs(html)?|razor|dart|go|java|php|e?rb|rake|gemspec|rs|swift|[cm]?[jt]sx?)|a page)$/;

const [places = 1, ...wanted] = process.argv.slice(2);
const readers = [
  ...[...filesByKind].map(([kind, files]) => [
    kind,
    files.map(({ path, text }) => [text, (all) => factsOf(path, all)]),
  ]),
  ...Object.entries(OTHER_READERS).map(([kind, reader]) => [kind, [reader]]),
].filter(([kind]) => (wanted.length > 0 ? wanted.includes(kind) : !OF_LIBRARIES.test(kind)));

let tried = 0;
for (const [kind, samples] of readers) {
  const { sample } = seeded(1);
  await samples[0][1](samples[0][0]);
  for (const sign of SIGNS) {
    for (const [text, read] of sample(samples.concat(Array(places - 1).fill(samples[0])), Number(places))) {
      const [at] = sample([...Array(text.length + 1).keys()], 1);
      const before = process.cpuUsage();
      await read(text.slice(0, at) + sign.repeat(RUN_CHARS / sign.length) + text.slice(at));
      const ms = process.cpuUsage(before).user / 1000;
      tried++;
      if (ms <= MOST_CPU_MS) continue;
      process.exitCode = 1;
      const place = JSON.stringify(text.slice(Math.max(0, at - 50), at));
      console.log(`${kind}: ${Math.round(ms)} ms for a run of ${JSON.stringify(sign)} after ${place}`);
    }
  }
}
console.log(`${tried} inputs of ${readers.length} kinds.`);
