// Writes tiktoken's o200k_base vocabulary as the hash table that src/base/tokens.ts reads.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const SLOTS = 2 ** 19;

export default function writeTokenRanks(assets) {
  const vocabulary = createRequire(import.meta.url).resolve("tiktoken/encoders/o200k_base.json");
  const table = new Uint32Array(SLOTS * 2);
  for (const line of JSON.parse(readFileSync(vocabulary, "utf8")).bpe_ranks.split("\n").filter(Boolean)) {
    const [, firstRank, ...tokens] = line.split(" ");
    tokens.forEach((token, index) => {
      let [place, check] = [0x811c9dc5, 1];
      for (const byte of Buffer.from(token, "base64")) {
        place = Math.imul(place ^ byte, 0x01000193);
        check = Math.imul(check + byte, 0x9e3779b1) ^ (check >>> 15);
      }
      let slot = place >>> 13;
      while (table[slot * 2 + 1] !== 0) slot = (slot + 1) % SLOTS;
      table.set([check, Number(firstRank) + index + 1], slot * 2);
    });
  }
  writeFileSync(`${assets}/o200k_base.bin`, table);
  return [vocabulary];
}
