// Opt-in: `node scripts/ollama.mjs` starts Ollama with a very weak model, and runs this.
import { describe, expect, test } from "vitest";
import { run } from "../support/cli.ts";
import { indexed } from "../support/knowledge.ts";
import { pagesOf, STORE } from "./workspace.ts";

const url = process.env.LOREGATE_TEST_OLLAMA;

describe("a real Ollama", () => {
  const report = async (home, ...args) => JSON.parse((await run(home, ["wiki", ...args, "--json"])).stdout);

  test("writes and verifies, and no name or number that the model invents reaches a page", async () => {
    // The verifier goes through Ollama's OpenAI-compatible route, so that both providers meet a real server.
    const verifiers = { local: { provider: "openai", url, model: "smollm2-judge" } };
    const { home } = await indexed({ store: STORE }, { writer: { url, model: "smollm2-writer" }, verifiers });
    const written = await report(home, "write");
    console.log(JSON.stringify(written, null, 1));
    expect(written.pages.filter(({ tokens }) => tokens > 0).length).toBeGreaterThan(0);
    const verified = await report(home, "verify");
    console.log(JSON.stringify(verified, null, 1));
    expect([...written.failures, ...verified.failures].filter(({ code }) => code !== "model_failed")).toEqual([]);

    const prose = Object.values(pagesOf(home)).flatMap((page) =>
      page.split("\n").filter((line) => /:[\d-]+`\)$/.test(line)),
    );
    console.log(prose.join("\n"));
    const source = JSON.stringify(STORE);
    const names = prose.flatMap(
      (line) => line.replace(/ \(`[^(]*$/, "").match(/(?<=`)\w+(?=[`(])|\b\w+_\w+|\b[a-z]+[A-Z]\w+|\b\d+\b/g) ?? [],
    );
    expect(names.filter((name) => !new RegExp(`(?<!\\d)${name}(?!\\d)`).test(source))).toEqual([]);
    expect((await run(home, ["wiki", "verify", "--check"])).status).toBe(0);
    expect(verified.claims.haiku + verified.claims.sonnet).toBe(0);
  });

  test("says how to get a model that is not pulled", async () => {
    const { home } = await indexed({ store: STORE }, { writer: { url, model: "gemma4" } });
    expect((await run(home, ["wiki", "write"])).stderr).toContain("ollama pull gemma4");
  });
});
