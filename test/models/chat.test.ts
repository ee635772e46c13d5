import { symlinkSync } from "node:fs";
import path from "node:path";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { afterAll, afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import * as z from "zod";
import { freePort } from "../../scripts/backends/server-process.mjs";
import { chatModelSettings } from "../../src/base/settings/models.ts";
import { ChatModel } from "../../src/models/chat/model.ts";
import { serveHttp } from "../support/embedding.ts";
import { STAND_IN_KEY, startModels } from "../support/model-stand-in.mjs";
import { tempFolder } from "../support/workspace.ts";

const models = await startModels(() => ({}), { contextLength: 4096 });
afterAll(() => models.close());
afterEach(() => vi.unstubAllEnvs());

const bin = tempFolder();
symlinkSync(fileURLToPath(new URL("../support/claude-stand-in.mjs", import.meta.url)), path.join(bin, "claude"));
symlinkSync(process.execPath, path.join(bin, "node"));

const schema = z.object({ colours: z.array(z.string().meta({ maxLength: 5 })).meta({ maxItems: 1 }) });
const modelOf = (settings) =>
  new ChatModel(
    chatModelSettings.parse({ model: "any", url: models.url, api_key: STAND_IN_KEY, ...settings }),
    "writer",
  );

function ask(settings, ...answers) {
  vi.stubEnv("PATH", settings.path ?? bin);
  vi.stubEnv("ANTHROPIC_API_KEY", "");
  models.calls.length = 0;
  models.answer = () => answers.shift();
  const { path: _, ...rest } = settings;
  const prompt = `Name colours. token = "ghp_${"a1B2".repeat(9)}"`;
  return modelOf(rest).ask({ system: "Be brief.\nUse JSON.", prompt, schema, replyTokens: 100 });
}

const failure = (code, pattern) => (error) => error.code === code && pattern.test(`${error.message} ${error.hint}`);

describe.each(["ollama", "openai", "anthropic", "claude-cli"])("%s", (provider) => {
  test("answers in the documented format, and is shown no secret", async () => {
    const { value, model } = await ask({ provider }, { colours: ["red", "magenta"], answeredBy: "any-2" });
    expect(value).toEqual({ colours: ["red", "magenta"] });
    expect(model).toBe("any-2");
    expect(models.calls[0].prompt).toBe('Name colours. token = "[redacted:token]"');
  });

  test.each([
    { fault: "garbage" },
    { fault: "cut" },
    { fault: "refusal" },
    { fault: "broken" },
    { fault: "reset" },
    { colours: 7 },
  ])("%j fails one call", async (answer) => {
    await expect(ask({ provider }, answer, answer)).rejects.toMatchObject({ code: "model_failed" });
  });

  test.each([
    [400, "Your credit balance is too low to access the API."],
    [400, "You have reached your specified API usage limits."],
  ])("an account that is used up ends the run: %i %s", async (...fault) => {
    await expect(ask({ provider }, { fault })).rejects.toSatisfy(failure("model_unavailable", /credit and limits/));
  });

  test("a hang ends at the time limit", async () => {
    // Its own server, since a request that was given up may arrive during the next test.
    const hanging = await startModels(() => ({ fault: "hang" }));
    onTestFinished(() => hanging.close());
    await expect(ask({ provider, url: hanging.url, timeout_seconds: 0.2 })).rejects.toSatisfy(
      failure("model_failed", /writer\.timeout_seconds/),
    );
  });
});

describe.each(["ollama", "openai", "anthropic"])("%s over HTTP", (provider) => {
  test("waits as long as Retry-After asks", async () => {
    expect((await ask({ provider }, { fault: "busy" }, { colours: [] })).value).toEqual({ colours: [] });
    expect(models.calls[1].time - models.calls[0].time).toBeGreaterThanOrEqual(990);
  });

  test("tries once more after a fault of the server", async () => {
    expect((await ask({ provider }, { fault: "broken" }, { colours: [] })).value).toEqual({ colours: [] });
  });

  test("a server that is not running ends the run", async () => {
    const url = `http://127.0.0.1:${await freePort()}`;
    const hint = provider === "ollama" ? /ollama serve/ : /writer\.url/;
    await expect(ask({ provider, url })).rejects.toSatisfy(failure("model_unavailable", hint));
  });

  test("an unknown model ends the run", async () => {
    const hint = provider === "ollama" ? /ollama pull absent/ : /writer\.model/;
    await expect(ask({ provider, model: "absent" })).rejects.toSatisfy(failure("model_unavailable", hint));
  });
});

test.each([
  [{ provider: "anthropic", api_key: undefined }, "model_unavailable", /ANTHROPIC_API_KEY/],
  [{ provider: "anthropic", api_key: "${LOREGATE_UNSET_KEY}" }, "missing_variable", /LOREGATE_UNSET_KEY/],
  [{ provider: "anthropic", api_key: "wrong" }, "model_unavailable", /writer\.api_key/],
  [{ provider: "openai", api_key: "wrong" }, "model_unavailable", /writer\.api_key/],
  [{ provider: "claude-cli", api_key: undefined }, "model_unavailable", /sign in/],
  [{ provider: "claude-cli", path: tempFolder() }, "model_unavailable", /Install Claude Code/],
])("%j says what is missing", async (settings, code, hint) => {
  await expect(ask(settings)).rejects.toSatisfy(failure(code, hint));
  expect(models.calls).toEqual([]);
});

test.each([
  [500, "model requires more system memory (19 GiB) than is available (7 GiB)", /smaller writer\.model/],
  [402, "payment required", /credit and limits/],
  [308, "moved", /writer\.url/],
])("%i %s ends the run", async (status, message, hint) => {
  const answer = { fault: [status, message] };
  await expect(ask({}, answer, answer)).rejects.toSatisfy(failure("model_unavailable", hint));
});

test("the room for a prompt follows the model's own context, if that is smaller", async () => {
  expect(await modelOf({}).promptRoom(1000)).toBeLessThan(4096 - 1000);
  expect(await modelOf({ provider: "openai", context_tokens: 32_000 }).promptRoom(1000)).toBeGreaterThan(16_000);
});

test.each([
  [{}, false],
  [{ provider: "openai" }, false],
  [{ model: "gpt-oss:120b-cloud" }, true],
  [{ url: "http://gpu.example.org:11434" }, true],
  [{ provider: "anthropic", url: undefined, model: undefined }, true],
  [{ provider: "claude-cli", model: "haiku" }, true],
])("%j leaves the machine: %s", (settings, isRemote) => {
  expect(modelOf(settings).isRemote).toBe(isRemote);
});

test.each(["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"])("claude-cli is not billed to the shell's %s", async (name) => {
  vi.stubEnv("PATH", bin);
  vi.stubEnv(name, STAND_IN_KEY);
  models.calls.length = 0;
  const model = modelOf({ provider: "claude-cli", api_key: undefined });
  const asking = model.ask({ system: "Be brief.", prompt: "Name colours.", schema, replyTokens: 100 });
  await expect(asking).rejects.toSatisfy(failure("model_unavailable", /sign in/));
  expect(models.calls).toEqual([]);
});

describe("servers that differ from OpenAI", () => {
  const JSON_TEXT = '{"colours": ["red"]}';
  const says = (content, finish_reason = "stop") => ({ choices: [{ message: { content }, finish_reason }] });
  const thinking = ({ max_tokens = Infinity }) => (max_tokens < 1500 ? says(null, "length") : says(JSON_TEXT));

  // A string is the message of a 400. The number is that of the first question's requests.
  test.each([
    [
      "has only json_object",
      3,
      (body) =>
        body.response_format.type === "json_object" ? says(JSON_TEXT) : "This response_format type is unavailable now",
    ],
    ["refuses bounds", 2, (body) => (/maxLength/.test(JSON.stringify(body)) ? "Invalid schema" : says(JSON_TEXT))],
    [
      "has no format",
      4,
      (body) => (body.response_format ? "Bad request" : says(`Not {this}:\n\`\`\`json\n${JSON_TEXT}\n\`\`\``)),
    ],
    [
      "wants the newer limit",
      3,
      (body) => {
        if (body.max_tokens) return "Unsupported parameter. Use 'max_completion_tokens' instead.";
        return "temperature" in body ? "Unsupported value: 'temperature'" : says(JSON_TEXT);
      },
    ],
    ["reasons", 2, thinking],
    [
      "reasons in a small context",
      3,
      (body) => (body.max_tokens > 4096 ? "maximum context length is 4096" : thinking(body)),
    ],
    ["reasons in its text", 1, () => says(`Say {colours}.</think>${JSON_TEXT}`)],
    ["reasons in a part", 1, () => says([{ type: "thinking" }, { type: "text", text: JSON_TEXT }])],
  ])("one that %s answers, and is asked rightly from then on", async (name, attempts, answer) => {
    let requests = 0;
    const url = await serveHttp(async (request, response) => {
      const reply = answer(await json(request));
      requests++;
      response.writeHead(typeof reply === "string" ? 400 : 200).end(JSON.stringify(reply));
    });
    const model = modelOf({ provider: "openai", url, model: name });
    for (const expected of [attempts, attempts + 1]) {
      const { value } = await model.ask({ system: "Be brief.", prompt: "Name colours.", schema, replyTokens: 400 });
      expect([value, requests]).toEqual([{ colours: ["red"] }, expected]);
    }
  });
});

test("a model that thinks in Ollama gets what is left of its context", async () => {
  expect((await ask({}, { fault: "cut" }, { colours: [] })).value).toEqual({ colours: [] });
  expect(models.calls.map(({ limit }) => limit)).toEqual([100, expect.toSatisfy((limit) => limit > 3000)]);
});
