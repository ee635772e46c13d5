import path from "node:path";
import { describe, expect, test } from "vitest";
import { freePort } from "../../scripts/backends/server-process.mjs";
import { COMMAND_LINE } from "../../src/gateway/registry/state.ts";
import { openGateway, startUpstream } from "../guard/upstream.ts";
import { loregate } from "../support/cli.ts";
import { bearer, makeToken, post, request, serve } from "../support/serving.ts";
import { makeHome, makeRepo, writeFiles } from "../support/workspace.ts";
import { button, decide, describeInBrowser, expectUsable, link, openPage, PHONE, shows } from "./browser.ts";
import { MARKUP } from "./workspace.ts";

const LONG_INTEGER = "9007199254740993";

function description(summaryOfPay) {
  const schema = {
    type: "object",
    required: ["amount"],
    properties: { amount: { type: "integer" }, to: { type: "object" } },
  };
  const responses = { 200: { description: "" } };
  const requestBody = { required: true, content: { "application/json": { schema } } };
  return JSON.stringify({
    openapi: "3.0.3",
    info: { title: "Bank", version: "1" },
    paths: {
      "/balance": { get: { operationId: "balance", summary: "Tells the balance.", responses } },
      "/pay": { post: { operationId: "pay", summary: summaryOfPay, requestBody, responses } },
    },
  });
}

/** A served home with the server `bank`, which Ann owns and whose `pay` a person has to confirm. */
async function bank({ enabled = true, code = {} } = {}) {
  const upstream = await startUpstream();
  const home = makeHome({ policy: { servers: { bank: { tools: { pay: { allow: ["human"], confirm: true } } } } } });
  const root = makeRepo("bank", { "openapi.json": description("Pays an amount."), ...code });
  const { registry } = openGateway(home);
  const source = { kind: "openapi", definition: path.join(root, "openapi.json"), address: upstream.url };
  await registry.add("bank", source, { by: COMMAND_LINE, owner: "ann" });
  if (enabled) await registry.enable("bank", "all", COMMAND_LINE);
  if (Object.keys(code).length > 0) await loregate(home, "index", root);
  const describePay = (summary) => {
    writeFiles(root, { "openapi.json": description(summary) });
    return registry.refresh("bank", COMMAND_LINE);
  };
  const served = (name) => registry.views.show("bank").tools.find((tool) => tool.name === name);
  return { home, upstream, registry, describePay, served, ...(await serve(home, ["--port", await freePort()])) };
}

describe("the registry over HTTP", () => {
  test("only an admin or the owner may change a server, see what is disabled, or read its audit log", async () => {
    const { home, url, registry, describePay } = await bank();
    await describePay("Pays twice.");
    registry.disable("bank", ["balance"], COMMAND_LINE);
    const { version } = registry.record("bank");
    const changes = {
      enable: { tools: ["balance"], seen: version },
      disable: { tools: [] },
      describe: { description: "Mine." },
      approve: { seen: registry.views.review("bank").id },
      reject: { seen: registry.views.review("bank").id },
      rollback: { version: 1, seen: version },
      refresh: {},
    };
    const send = (action, token) =>
      post(`${url}/api/registry/bank/${action}`, JSON.stringify(changes[action]), bearer(token));
    const get = (route, token) => request(`${url}/api/${route}`, { headers: bearer(token) });

    for (const token of [undefined, makeToken(home, "bob", "human"), makeToken(home, "helper", "agent")]) {
      const answers = await Promise.all([
        ...Object.keys(changes).map((action) => send(action, token)),
        get("audit", token),
      ]);
      expect(answers.map(({ status }) => status)).toEqual(Array(8).fill(403));
      expect((await get("registry/bank", token)).text).not.toMatch(/balance|Pays twice|127\.0\.0\.1/);
    }
    expect(registry.record("bank").version).toBe(version);

    const ann = makeToken(home, "ann", "human");
    expect((await get("registry/bank", ann)).text).toMatch(/balance.*Pays twice/);
    expect((await send("enable", ann)).json().change).toMatchObject({ by: "human:ann", summary: "balance" });
    expect((await send("rollback", ann)).json().error.code).toBe("stale_review");
    expect((await get("audit", ann)).json().entries[0]).toMatchObject({ caller: "human:ann", tool: "registry enable" });
  });
});

describeInBrowser("the registry in the web app", () => {
  test("a pending change is reviewed, refused once stale, approved, called, confirmed and audited", async () => {
    const { signInUrl, upstream, describePay, served } = await bank();
    await describePay(`Pays a sum.\u200b ${MARKUP}`);
    upstream.reply = () => [200, `{"receipt":${LONG_INTEGER},"note":"${MARKUP}"}`];
    const page = await openPage(signInUrl, { expected: /status of (409|400)/ });
    const main = page.getByRole("main");
    await page.getByRole("link", { name: "Registry" }).click();
    await link(main, "1 change to review").waitFor();
    await expectUsable(page);
    await link(main, "1 change to review").click();
    await shows(page.locator(".diff .removed").first(), "Pays an amount.");
    await shows(page.locator(".diff .added").first(), `Pays a sum.U+200B ${MARKUP}`);
    await expectUsable(page);

    await describePay("Pays any sum.");
    await shows(page.getByRole("alert"), "changed again");
    await decide(button(main, "Approve"));
    await shows(page.getByRole("alert"), "Nothing was changed.");
    expect(served("pay").description).toBe("Pays an amount.");
    await button(main, "Show the current ones").click();
    await shows(page.locator(".diff .added").first(), "Pays any sum.");
    await decide(button(main, "Approve"));
    await shows(main, "Nothing to review");
    expect(served("pay").description).toBe("Pays any sum.");

    await main.getByRole("link", { name: "Tools" }).click();
    await link(main, "pay").click();
    await page.getByLabel("amount").fill(LONG_INTEGER);
    await page.getByLabel("to", { exact: true }).fill("{name: 1}");
    await decide(button(main, "Call"));
    await shows(page.getByRole("alert"), "to is not JSON");
    await page.getByLabel("to", { exact: true }).fill('{"name": "민지"}');
    await decide(button(main, "Call"));
    await link(main, "waiting calls").click();
    await shows(main, new RegExp(`wants to call bank/pay[^]*${LONG_INTEGER}`));
    await expectUsable(page);
    await decide(button(main, "Confirm"));
    await shows(main, "No call is waiting");
    expect(upstream.seen).toEqual([]);

    await page.goBack();
    await decide(button(main, "Call"));
    await shows(page.getByRole("region", { name: "Result" }), `"receipt": ${LONG_INTEGER},\n  "note": "${MARKUP}"`);
    expect(upstream.seen.map(({ body }) => body)).toEqual([`{"amount":${LONG_INTEGER},"to":{"name":"민지"}}`]);
    await expectUsable(page);

    await link(main, "Past calls").click();
    const outcomes = () => page.locator(".audit .badge").allInnerTexts();
    await expect.poll(outcomes).toEqual(["ok", "confirmation_required"]);
    await page.getByLabel("Outcome").selectOption("confirmation_required");
    await page.reload();
    await expect.poll(outcomes).toEqual(["confirmation_required"]);
    await expectUsable(page);
  });

  test("on a phone, an owner signs in, enables a tool, finds its code, rejects a change and rolls back", async () => {
    const code = {
      "app.py":
        'from flask import Flask\n\napp = Flask(__name__)\n\n\n@app.get("/balance")\ndef tell_balance():\n    return {}\n',
      "client.py": 'import requests\n\n\ndef check_funds():\n    return requests.get("http://bank/balance")\n',
    };
    const { home, url, served, describePay, registry } = await bank({ enabled: false, code });
    const page = await openPage(`${url}/app/registry`, { ...PHONE, expected: /status of 401/ });
    const main = page.getByRole("main");
    await shows(main, "No servers to show");
    await link(main, "Sign in").click();
    await page.getByLabel("Token").fill("wrong");
    await page.keyboard.press("Enter");
    await shows(page.getByRole("alert"), /token/);
    await expectUsable(page);
    await page.getByLabel("Token").fill(makeToken(home, "ann", "human"));
    await page.keyboard.press("Enter");
    await shows(main, "human:ann");

    await page.goBack();
    await link(main, "bank").click();
    await decide(page.getByRole("switch", { name: "pay" }));
    await page.getByRole("switch", { name: "pay", checked: true }).waitFor();
    expect([served("pay").enabled, served("balance").enabled]).toEqual([true, false]);
    await expectUsable(page);
    await link(main, "balance").click();
    await shows(main, /Handler\s+tell_balance[\s\S]*Callers\s+check_funds/);
    await page.goBack();

    await describePay("Pays twice.");
    await main.getByRole("link", { name: "Pending changes" }).click();
    await button(main, "Reject").waitFor();
    await expectUsable(page);
    await decide(button(main, "Reject"));
    await shows(main, "Nothing to review");
    expect(served("pay").description).toBe("Pays an amount.");

    await link(main, "History").click();
    await shows(main, "Rejected pay");
    await button(main, "Restore version 1").click();
    await shows(main, "This disables the server.");
    await decide(button(main, "Really restore version 1"));
    await shows(main, "Rolled back to version 1");
    expect(registry.views.summary("bank")).toMatchObject({ enabled: false, enabled_tools: 0 });
  });

  test("what was typed outlasts a lost connection, and a sign-in that ended with the server", async () => {
    const { home, url, signInUrl, stop, served } = await bank();
    const page = await openPage(signInUrl, { expected: /ERR_(CONNECTION|EMPTY)|status of 403/ });
    await page.goto(`${url}/app/registry/bank/balance`);
    await button(page, "Edit the description").click();
    const editor = page.getByRole("textbox", { name: "Description" });
    await editor.fill("잔액을 알려 준다.");

    await stop();
    await decide(button(page, "Save"));
    await shows(page.getByRole("alert"), "The connection to loregate was lost.");
    const restarted = await serve(home, ["--port", new URL(url).port]);
    await decide(button(page, "Save"));
    await shows(page.getByRole("alert"), "Sign in to change bank.");
    expect([await editor.inputValue(), served("balance").description]).toEqual([
      "잔액을 알려 준다.",
      "Tells the balance.",
    ]);

    await page.request.get(restarted.signInUrl);
    await decide(button(page, "Save"));
    await shows(page.locator("p[lang=ko]"), "잔액을 알려 준다.");
    expect(served("balance").description).toBe("잔액을 알려 준다.");
    await shows((await openPage(restarted.signInUrl)).locator(".banners"), "That sign-in link has been used.");
  });
});
