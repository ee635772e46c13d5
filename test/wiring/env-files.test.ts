import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { loregate } from "../support/cli.ts";
import { indexed } from "../support/knowledge.ts";
import { agreeable, startModels } from "../support/model-stand-in.mjs";
import { writeFiles } from "../support/workspace.ts";

/** None of them looks like a secret, so only the file's kind can hide them. */
const VALUES = /quokka|wombat|numbat|dingo|bilby|potoroo|galah/i;
const FILES = {
  ".gitignore": ".env.local\n",
  ".env": `DOOR_NAME=quokka\n# DOOR_NAME=wombat\nexport GREETING="numbat\ndingo"\nDOOR_QUEUE=bilby\n`,
  "door.js": `const channel = require("amqplib").connect().createChannel();
export function open() { channel.sendToQueue(process.env.DOOR_QUEUE, process.env.DOOR_NAME); }
`,
};

const models = await startModels(agreeable);
afterAll(() => models.close());
let workspace;
beforeAll(async () => {
  workspace = await indexed({ app: FILES }, { writer: { url: models.url, model: "gemma4" } });
  writeFiles(workspace.roots.app, { ".env": `${FILES[".env"]}BELL=potoroo\n`, ".env.local": "PRIVATE_NAME=galah\n" });
  await loregate(workspace.home, "wiki", "write");
});

test("the names in a .env file are variables, unless git ignores it", async () => {
  const { edges } = await workspace.ask("graph_neighbors", { target: "env:DOOR_NAME" });
  expect(edges.map(({ at, kind }) => `${at} ${kind}`).sort()).toEqual(["app/.env:1 declares", "app/door.js:2 reads"]);
  expect(JSON.stringify(await workspace.ask("rag_search", { query: "BELL" }))).toContain("app/.env");
  expect(JSON.stringify(await workspace.ask("rag_search", { query: "PRIVATE_NAME" }))).not.toContain(".env.local");
});

test("no value reaches an answer", async () => {
  const { ask } = workspace;
  const answers = await Promise.all([
    ask("graph_get_symbol", { target: "env:DOOR_NAME" }),
    ask("graph_get_symbol", { target: "app/.env:1-6" }),
    ask("graph_neighbors", { target: "open", direction: "out" }),
    ask("graph_impact", { target: "env:DOOR_QUEUE" }),
    ask("graph_impact", {}),
    ask("rag_search", { query: "GREETING" }),
    ask("rag_search", { query: "DOOR_NAME", sources: ["code", "history"] }),
    ask("context_pack", { intent: "Where are DOOR_NAME, GREETING and BELL set in .env?" }),
  ]);
  expect(JSON.stringify(answers)).toContain("DOOR_NAME=[redacted");
  expect(JSON.stringify(answers)).not.toMatch(VALUES);
  expect((await ask("rag_search", { query: "quokka" })).hits).toEqual([]);
});

test("no value reaches a prompt, or any file of the home", () => {
  expect(models.calls.length).toBeGreaterThan(0);
  expect(JSON.stringify(models.calls)).not.toMatch(VALUES);
  const files = readdirSync(workspace.home, { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
  const texts = files.map(({ parentPath, name }) => readFileSync(path.join(parentPath, name), "latin1"));
  expect(texts.some((text) => text.includes("DOOR_NAME"))).toBe(true);
  expect(files.filter((_, at) => VALUES.test(texts[at])).map(({ name }) => name)).toEqual([]);
});
