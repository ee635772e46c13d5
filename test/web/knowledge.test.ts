import { readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { loregate } from "../support/cli.ts";
import { bearer, makeToken, post, request, serve } from "../support/serving.ts";
import { makeHome, makeRepo, writeFiles } from "../support/workspace.ts";
import { button, describeInBrowser, expectUsable, link, openPage, PHONE, shows } from "./browser.ts";
import { MARKUP, MONEY, ODD_FILE, wikiHome } from "./workspace.ts";

const ROUNDING = `${MONEY}/rounding.py`;

let home, roots, url, human;
beforeAll(async () => {
  ({ home, roots } = await wikiHome());
  await loregate(home, "index");
  human = makeToken(home, "ann", "human");
  ({ url } = await serve(home));
});

describe("the web app's API", () => {
  const get = (route, token) => request(`${url}/api/${route}`, { headers: bearer(token) });

  test.each([
    "wiki/tree",
    "wiki/overview",
    "wiki/page?id=store",
    "source",
    "search?q=pay_salary",
    "search?q=run.py",
    "symbol?target=round_cents",
    "map",
    "map?open=store",
    `map?open=${ROUNDING}`,
    "map?open=round_cents",
    "impact?target=round_cents",
    "status",
  ])("%s names a restricted repository only to those who may see it", async (route) => {
    const [allowed, other] = [await get(route, human), await get(route)];
    expect([allowed.status, other.status]).toEqual([200, 200]);
    expect(allowed.text).toContain("payroll");
    expect(other.text).not.toMatch(/payroll|pay_salary/);
  });

  test.each([
    "wiki/page?id=payroll",
    "source?path=payroll/payroll/run.py",
    "source?path=wiki-output/private/payroll/index.md",
    "lines?path=payroll/payroll/run.py&first=1&last=5",
    "symbol?target=pay_salary",
    "map?open=payroll",
    "impact?target=payroll",
  ])("%s is not found by those who may not", async (route) => {
    expect([(await get(route, human)).status, (await get(route)).status]).toEqual([200, 404]);
  });

  test("names folders on this machine, and checks the backends, for an admin alone", async () => {
    const admin = makeToken(home, "root", "human", true);
    expect((await get("status", admin)).text).toContain(roots.store);
    expect((await get("status", human)).text).not.toContain(path.dirname(home));
    expect((await get("status/checks", human)).status).toBe(403);
  });

  test("serves no file but the indexed and the built ones", async () => {
    const answers = await Promise.all([
      get("source?path=store/../../loregate.yaml"),
      get("lines?path=store/.git/config&first=1&last=9"),
      request(`${url}/app/static/..%2F..%2Floregate.js`),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([404, 404, 404]);
  });
});

describeInBrowser("the web app", () => {
  test("the first view is under 150 KB compressed, and its policy allows only its own host", async () => {
    const page = await openPage(url);
    await page.locator(".cards").waitFor();
    // With a route, nothing comes from the browser's cache.
    await page.route("**/*.*", (route) => route.continue());
    const responses = [];
    page.once("framenavigated", () => page.on("response", (response) => responses.push(response)));
    const first = await page.reload();
    await shows(page.locator(".cards"), "Sells things");
    await page.evaluate("document.fonts.ready");
    const sizes = await Promise.all(
      [first, ...responses].map(async (response) => gzipSync(await response.body()).length),
    );
    expect(responses.map((response) => path.extname(response.url()))).toEqual(
      expect.arrayContaining([".js", ".css", ".woff2"]),
    );
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(150_000);
    expect(first.headers()["content-security-policy"]).toMatch(/^default-src 'none'(?!.*(unsafe|\*|http))/);
    await expectUsable(page);
  });

  test("a page's claim opens its verdict and its lines, and lapses on the screen when they change", async () => {
    const page = await openPage(url);
    await link(page.locator(".cards"), "store").click();
    await expect.poll(() => page.locator(".diagram img").evaluate((image) => image.naturalWidth)).toBeGreaterThan(100);
    await button(page, "Modules in store/store").click();
    await page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name: "money" }).click();
    await shows(page.locator("article"), "2 verified");
    await expectUsable(page);

    await button(page, "Verified by qwen3, tier local").first().click();
    await page.reload();
    await shows(page.getByRole("dialog"), /The spans show it[\s\S]*return round\(amount, 2\)/);
    await expectUsable(page);
    await page.keyboard.press("Escape");

    const before = readFileSync(path.join(roots.store, "store/money/rounding.py"), "utf8");
    writeFiles(roots.store, { "store/money/rounding.py": before.replace("amount, 2", "amount, 3") });
    await button(page, "Lapsed").first().click();
    await shows(page.getByRole("dialog"), "round(amount, 3)");
  });

  test("a decision shows its status and its code, keeps markup as text, and marks Korean and Japanese", async () => {
    const page = await openPage(`${url}/app/decisions`);
    await link(page, "Round once, at the end").click();
    const article = page.locator("article");
    await shows(article, MARKUP);
    await shows(article, /accepted[\s\S]*This diagram could not be drawn/);
    await shows(article.locator(".hljs-keyword").first(), "def");
    expect(await article.locator("img, script, [href^=javascript]").count()).toBe(0);
    expect(await article.locator("p[lang=ko], p[lang=ja]").count()).toBe(2);
    await expectUsable(page);
    await link(article.locator(".rows"), "round_cents").click();
    await shows(page.getByRole("region", { name: "Symbol" }), "Rounds to whole cents.");
  });

  test("the keyboard alone leads from the search to a definition, whose names and callers are a click away", async () => {
    const page = await openPage(url);
    await button(page, "Search").waitFor();
    await page.keyboard.press("/");
    await page.keyboard.type("refun");
    await shows(page.getByRole("option").nth(1), /^refund\n/);
    await expectUsable(page);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");

    const [source, symbol] = ["Source", "Symbol"].map((name) => page.getByRole("region", { name, exact: true }));
    await shows(symbol.getByRole("region", { name: "Used by" }), "test_refund");
    await expectUsable(page);
    await link(source, "round_cents").last().click();
    await shows(symbol, "Rounds to whole cents.");
    await link(symbol, "Definition").click();
    await shows(source, "def to_text");
    await page.goBack();
    await shows(source, "class CreditNote");

    await link(source, "4").click();
    await link(source, "6").click({ modifiers: ["Shift"] });
    await expect.poll(() => new URL(page.url()).search).toBe("?at=4-6");
  });

  test("results can be narrowed, and odd names survive in an address", async () => {
    const page = await openPage(`${url}/app/search?q=반올림`);
    await shows(page.locator(".hit mark"), "반올림");
    await expectUsable(page);
    await link(page, "Code").click();
    await shows(page.getByRole("main"), "Nothing was found");

    await page.getByRole("searchbox").fill("odd_one");
    await page.keyboard.press("Enter");
    await page.locator(".hit a").first().click();
    await page.reload();
    await shows(page.getByRole("region", { name: "Source" }), MARKUP);
    expect(await page.getByRole("heading", { level: 1 }).textContent()).toBe(`store/${ODD_FILE}`);

    await page.goto(`${url}/app/wiki/${encodeURIComponent("안내 #1")}`);
    await link(page, "the money page").click();
    await shows(page.locator("article"), "Written by gemma4");
  });

  test("the map lights what a change reaches, and gathers thousands of callers by folder", async () => {
    const page = await openPage(`${url}/app/map`);
    const box = (name) => page.locator(".box").filter({ has: page.getByText(name, { exact: true }) });
    await box("store").getByRole("button").click();
    await shows(box("crowd"), /2,0\d\d\s+affected/);
    expect(await box("lonely").innerText()).not.toContain("affected");
    await expectUsable(page);

    for (const name of ["store", "money", "rounding.py", "round_cents"]) await link(page, `Open ${name}`).click();
    const impact = page.getByRole("region", { name: "Impact" });
    await box("crowd").waitFor();
    await shows(impact.getByRole("heading", { level: 2 }), "store");
    await link(impact, "Close").click();
    await shows(impact, /round_cents[\s\S]*tests\/test_invoice\.py/);
    await shows(box("crowd"), /2,0\d\d users/);
    expect(await page.locator(".box").count()).toBeLessThan(12);
    await box("crowd").getByRole("button").click();
    await page.getByText("9 with fewer links are not drawn").click();
    await page.getByRole("link", { name: /^desk7 / }).click();
    await page.reload();
    await shows(box("part27.py"), "50 users");
  });

  test("the playground shows the very text that an agent gets, and continues a cut answer", async () => {
    const page = await openPage(`${url}/app/playground/graph_neighbors`);
    await page.getByLabel("target").fill("round_cents");
    await page.getByLabel("max_tokens").fill("500");
    await page.getByLabel("calls").check();
    await button(page, "Run").click();
    const answer = page.getByRole("region", { name: "Answer" });
    await shows(answer, "truncated");
    await expectUsable(page);

    const ask = async (more) => {
      const params = {
        name: "graph_neighbors",
        arguments: { target: "round_cents", kinds: ["calls"], max_tokens: 500, ...more },
      };
      return (await post(`${url}/mcp`, { method: "tools/call", params })).json().result.content[0].text;
    };
    const text = await ask();
    await page.reload();
    await shows(answer, `${JSON.parse(text).meta.tokens_estimate} tokens`);
    await button(answer, "Exact text").click();
    expect(await answer.locator("pre").textContent()).toBe(text);
    await button(answer, "Next part").click();
    await expect
      .poll(() => answer.locator("pre").textContent())
      .toBe(await ask({ cursor: JSON.parse(text).next_cursor }));
  });

  test("the views are usable on a phone in the dark, and a chosen theme is kept", async () => {
    const page = await openPage(`${url}/app/wiki/${MONEY}`, PHONE);
    await expectUsable(page);
    for (const section of ["Map", "Source", "Playground", "Status"]) {
      await link(page.getByRole("navigation", { name: "Sections" }), section).click();
      await expect.poll(() => page.title()).toMatch(section === "Playground" ? "context_pack" : section);
      await expectUsable(page);
    }
    await button(page, "Use the light theme").click();
    await page.reload();
    await button(page, "Use the dark theme").waitFor();
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe("rgb(255, 255, 255)");
  });

  test("an empty home shows how to begin and fills in by itself, and Status says what was skipped", async () => {
    const empty = makeHome();
    const page = await openPage((await serve(empty)).signInUrl);
    await shows(page.getByRole("main"), `loregate --home ${empty} index`);
    await loregate(
      empty,
      "index",
      makeRepo("first", { "README.md": "Holds the first lines of a new project.\n", "blob.py": "\0\0\0" }),
    );
    await shows(page.locator(".cards"), "Holds the first lines of a new project.");

    await page.getByRole("link", { name: "Status" }).click();
    await page.getByText("1 file skipped").click();
    await link(page, "Codex").click();
    await button(page, "Check them").click();
    await shows(page.getByRole("main"), /first\/blob\.py\s+binary[\s\S]*git[\s\S]*\[mcp_servers\.loregate\]/);
    await expectUsable(page);
  });
});
