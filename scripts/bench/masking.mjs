// What masking catches and what it wrongly masks in the replies that GitHub publishes as examples, and that its time is
// linear. node scripts/bench/masking.mjs [--misses]
import { tsImport } from "tsx/esm/api";
import { exampleReplies } from "./gateway/github.mjs";
import { printTable } from "./support/measure.mjs";

const { Masker } = await tsImport("../../src/gateway/guard/masking/masker.ts", import.meta.url);
const masker = new Masker();

const CREDENTIAL_FIELDS =
  /^(token|hashed_token|temp_clone_token|secret|client_secret|webhook_secret|pem|encoded_jit_config)$/;
const EMOJI = /\/icons\/emoji\//;
/** Model-labelled, from a reading of the examples' field names and values. The first that fits a text is its label. */
const LABELS = [
  ["credentials", true, (key, text) => CREDENTIAL_FIELDS.test(key) && /\w/.test(text) && !EMOJI.test(text)],
  ["URLs with a token or a signature", true, (_, text) => /[?&](token|sig)=/.test(text)],
  ["e-mail addresses", true, (_, text) => /\w@[\w.]+\.(com|org)\b/.test(text) && !/^git@/.test(text)],
  [
    "ids, hashes, dates and versions",
    false,
    (key) => /(^|_)(id|guid|uuid|sha|oid|digest|at|on|date|version)$/i.test(key),
  ],
  ["all other text", false, () => true],
];

/** By field and text, so that an example that is repeated counts once. */
const texts = new Map();
function compare(before, after, key) {
  if (typeof before === "string") texts.set(`${key}: ${before}`, { key, text: before, isMasked: after !== before });
  else if (before && typeof before === "object") {
    const masked = Object.values(after);
    for (const [at, [name, inner]] of Object.entries(before).entries())
      compare(inner, masked[at], Array.isArray(before) ? key : name);
  } else if (after !== before) throw new Error(`${key}: ${before} became ${after}`);
}
const replies = [...new Set([...exampleReplies().values()].flat())];
for (const reply of replies) compare(reply, JSON.parse(masker.text(JSON.stringify(reply))), "");

console.log(`${replies.length} replies; each pair of a field and a text counts once.\n`);
printTable(
  ["text", "should be masked", "there are", "masked"],
  LABELS.map((label) => {
    const [title, isSensitive] = label;
    const own = [...texts.values()].filter(({ key, text }) => LABELS.find(([, , fits]) => fits(key, text)) === label);
    for (const { key, text, isMasked } of process.argv.includes("--misses") ? own : []) {
      if (isMasked !== isSensitive) console.log(`${isMasked ? "masked" : "missed"} ${key}: ${text.slice(0, 100)}`);
    }
    return [title, isSensitive ? "yes" : "no", own.length, own.filter(({ isMasked }) => isMasked).length];
  }),
);

function cpuMsToMask(text) {
  const before = process.cpuUsage();
  masker.text(text);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}
const filled = (unit) => (chars) => unit.repeat(chars / unit.length);
const all = replies.map((reply) => JSON.stringify(reply)).join();
const SHAPES = {
  "the replies": (chars) =>
    `[${Array(Math.round(chars / 1e6))
      .fill(all)
      .join()}]`,
  digits: filled("4111 "),
  "halves of addresses": filled("a.b@c-"),
  "halves of assignments": filled('password="'),
  "headers of keys": filled("-----BEGIN PRIVATE KEY----- "),
  "halves of JWTs": filled("eyJaaaaaaaa-"),
};
printTable(
  ["text", "MB a second", "time for 8 times as much"],
  Object.entries(SHAPES).map(([title, make]) => {
    const [small, large] = [make(1e6), make(8e6)];
    const [, smallMs, largeMs] = [small, small, large].map(cpuMsToMask);
    return [title, (large.length / 1000 / largeMs).toFixed(0), `${(largeMs / smallMs).toFixed(1)}×`];
  }),
);
