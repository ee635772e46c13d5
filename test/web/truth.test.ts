import { readFileSync } from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { freePort } from "../../scripts/backends/server-process.mjs";
import { verifyWiki } from "../../src/wiki/verifying/verify.ts";
import { writeWiki } from "../../src/wiki/writing/write.ts";
import { loregate } from "../support/cli.ts";
import { indexed } from "../support/knowledge.ts";
import { agreeable, startModels } from "../support/model-stand-in.mjs";
import { bearer, makeToken, request, serve } from "../support/serving.ts";
import { writeFiles } from "../support/workspace.ts";
import { runOn, STORE } from "../wiki/workspace.ts";
import { button, describeInBrowser, link, openPage, PHONE, shows } from "./browser.ts";
import { MONEY } from "./workspace.ts";

const ROUNDING = "store/money/rounding.py";
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const REPOSITORIES = {
  store: {
    ...STORE,
    "store/money/rates.py": "VAT = 0.2\nFEE = VAT / 10\n",
    "store/__init__.py": "from store.money.rounding import to_text\n",
    "store/jobs.py": `from store.money.rounding import round_cents\n${times(60, (n) => `\n\ndef job_${n}():\n    round_cents(${n})\n`).join("")}`,
    "docs/adr/0001-long.md": `# A long way\n\nStatus: accepted\n\n\`\`\`mermaid\nsequenceDiagram\n${times(12, (n) => `Party${n}->>Party${n + 1}: asks`).join("\n")}\n\`\`\`\n\n${times(80, (n) => `Paragraph ${n}.`).join("\n\n")}\n\nIt ends at \`to_text\`.\n`,
    ...Object.fromEntries(
      times(14, (n) => [`tests/test_${n}.py`, `from store.jobs import job_${n}\n\n\ndef test_it():\n    job_${n}()\n`]),
    ),
  },
  frame: {
    "frame/blueprints.py":
      "from frame.core.blueprints import Blueprint as Base\n\n\nclass Blueprint(Base):\n    pass\n",
    "frame/core/blueprints.py": "class Blueprint:\n    pass\n\n\nclass Response:\n    pass\n",
    "frame/wrappers.py": "class Response:\n    pass\n",
    ...Object.fromEntries(
      times(3, (n) => [
        `site/view${n}.py`,
        "from frame.blueprints import Blueprint\nfrom frame.wrappers import Response\n\nBlueprint()\nResponse()\n",
      ]),
    ),
    "lone/other.py": "class Request:\n    pass\n",
    "Shapes.java":
      "class Shapes {\n  int area(int side) { return side; }\n  int area(int a, int b) { return a * b; }\n}\n",
  },
};

let home, roots, server, url;
/** The page of MONEY has claims that nobody has judged yet. */
beforeAll(async () => {
  const models = await startModels(agreeable);
  ({ home, roots } = await indexed(REPOSITORIES, {
    writer: { url: models.url, model: "gemma4" },
    verifiers: { local: { url: models.url, model: "qwen3" } },
  }));
  await writeWiki(runOn(home), { modules: [MONEY] });
  writeFiles(home, {
    "wiki-output/private/frame/site/index.md": "# The site\n\nIt answers with a `Response` to each `Request`.\n",
    "wiki-output/private/frame/lone/index.md": "# Alone\n\nIn `frame/frame` there is a `Blueprint`.\n",
  });
  await loregate(home, "index");
  server = await serve(home, ["--port", await freePort()]);
  ({ url } = server);
});

const edit = (repo, file, change) =>
  writeFiles(roots[repo], { [file]: change(readFileSync(path.join(roots[repo], file), "utf8")) });

describe("names in the web app's API", () => {
  const get = async (route, token) => (await request(`${url}/api/${route}`, { headers: bearer(token) })).json();

  async function linksOn(id) {
    const walk = (node) =>
      node.type === "link" ? [[node.children[0].children?.[0], node.to]] : (node.children ?? []).flatMap(walk);
    const links = (await get(`wiki/page?id=${id}`)).doc.nodes.flatMap(walk);
    return (name) => [...new Set(links.flatMap(([text, to]) => (text === name ? (to.target ?? to.kind) : [])))];
  }

  test("a bare name on a page leads to what the code there means by it", async () => {
    const [facts, site, lone] = await Promise.all(["frame/frame", "frame/site", "frame/lone"].map(linksOn));
    expect(facts("Blueprint")[0]).toBe("frame/frame/blueprints.py#Blueprint");
    expect(facts("Response")[0]).toBe("frame/frame/wrappers.py#Response");
    expect([site("Response"), site("Request")]).toEqual([["frame/frame/wrappers.py#Response"], []]);
    expect(lone("Blueprint")).toEqual(["search"]);
  });

  test("an overload keeps its address when another is put before it, and none takes over one that is gone", async () => {
    const { outline } = await get("source?path=frame/Shapes.java");
    const [one, two] = outline.slice(1).map(({ target }) => `symbol?target=${encodeURIComponent(target)}`);
    edit("frame", "Shapes.java", (text) =>
      text.replace("int area(int side)", "int area() { return 0; }\n  long area(long side)"),
    );
    await expect.poll(() => get(two)).toMatchObject({ line: 4, signature: expect.stringContaining("int a, int b") });
    expect((await get(one)).error.code).toBe("not_found");
  });

  test("only an admin and the home's owner are told where the home is", async () => {
    const tokens = [undefined, makeToken(home, "root", "human", true), makeToken(home, "bob", "human")];
    const sessions = await Promise.all(tokens.map((token) => get("session", token)));
    expect(sessions.map((session) => session.home)).toEqual([home, home, "YOUR_HOME"]);
  });
});

describeInBrowser("what the web app shows", () => {
  const region = (page, name) => page.getByRole("region", { name, exact: true });
  const box = (page, name) => page.locator(".box").filter({ has: page.getByText(name, { exact: true }) });
  const section = (page, name) => link(page.getByRole("navigation", { name: "Sections" }), name);

  test("an open page gets new verdicts, and a lapsed claim shows its own function wherever that has gone", async () => {
    const page = await openPage(`${url}/app/wiki/${MONEY}`);
    await shows(page.locator("article"), /\d unchecked/);
    await verifyWiki(runOn(home));
    await page
      .locator("p, li")
      .filter({ hasText: "defines to_text" })
      .getByRole("button", { name: /^Verified/ })
      .last()
      .click();
    const claim = page.getByRole("dialog");
    await shows(claim, "return str(amount)");

    const above = "def first_one():\n    a = 1\n    b = 2\n    c = 3\n    d = 4\n    e = 5\n    return 6\n\n\n";
    edit("store", ROUNDING, (text) => above + text.replace("str(amount)", "repr(amount)"));
    await shows(claim, /Lapsed.*def to_text\(amount\):\s+\d+\s+return repr\(amount\)/s);
    expect(await claim.innerText()).not.toMatch(/first_one|return 6/);
    edit("store", ROUNDING, (text) => text.replace("def to_text", "def as_text"));
    await shows(claim, "are no longer there");
    edit("store", ROUNDING, () => STORE[ROUNDING]);
    await shows(claim, "Verified");
  });

  test("the panel and the map stay with their function through an edit above it", async () => {
    const page = await openPage(`${url}/app/source/store/store/billing/invoice.py`);
    await link(page.getByRole("navigation", { name: "Outline" }), "refund").click();
    await link(page, "Map and impact").click();
    await box(page, "refund").waitFor();
    const before = STORE["store/billing/invoice.py"];
    edit("store", "store/billing/invoice.py", () =>
      before.replace("def refund", "def charge():\n    refund(1)\n\n\ndef refund"),
    );
    await box(page, "charge").waitFor();
    await shows(page.locator(".box.focus"), "refund");
    await page.goBack();
    await shows(region(page, "Symbol"), /def refund.*Used by.*charge/s);
    await expect.poll(() => page.locator(".chosen").evaluate(({ style }) => style.marginTop)).toBe("140px");
    expect(page.url()).not.toMatch(/at=|:\d+$/);
  });

  test("no list ends without a way to the rest, and files of variables or re-exports are drawn", async () => {
    const page = await openPage(`${url}/app/map?open=round_cents`);
    const panel = region(page, "Impact");
    const listed = (name) => panel.getByRole("link", { name }).count();
    await button(panel, "Show more of 15").click();
    await panel.getByRole("button", { name: /^Show more of \d\d$/ }).click();
    await expect.poll(() => Promise.all([listed(/^job_/), listed(/^test_\w+\.py store/)])).toEqual([60, 15]);

    await page.goto(`${url}/app/search?q=job_&in=code`);
    await expect.poll(() => page.locator(".named .entry").count()).toBe(5);
    await button(page, "Show more").click();
    await expect.poll(() => page.locator(".named .entry").count()).toBe(60);

    await page.goto(`${url}/app/map?open=store/store/money/rates.py`);
    await box(page, "VAT").waitFor();
    await page.goto(`${url}/app/map?open=store/store/__init__.py`);
    await box(page, "money").waitFor();
  });

  test("the playground never leaves an answer under other arguments", async () => {
    const page = await openPage(`${url}/app/playground/graph_get_symbol?args={"target":"refund"}`);
    await shows(region(page, "Answer"), "Pays an amount back");
    await page.getByLabel("target").fill("round_cents");
    await region(page, "Answer").waitFor({ state: "hidden" });
    await page.getByLabel("max_tokens").fill("many");
    await button(page, "Run").click();
    await shows(page.getByRole("alert"), "is not a number");
    expect(await page.getByRole("main").textContent()).not.toContain("Pays an amount back");
  });

  test("Back and reload keep the scroll position, and a diagram can be read on a phone", async () => {
    const page = await openPage(`${url}/app/decisions/store/docs/adr/0001-long.md`, PHONE);
    const sizes = await page.locator(".diagram img").evaluate((image) => [image.width, +image.getAttribute("width")]);
    expect(sizes[1]).toBeGreaterThan(2 * PHONE.viewport.width);
    expect(sizes[0] / sizes[1]).toBeGreaterThan(0.79);
    expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true);

    const scrolled = (selector) => page.locator(selector).evaluate(({ scrollTop }) => Math.round(scrollTop));
    const last = page.locator(".prose").getByRole("link", { name: "to_text" });
    await last.scrollIntoViewIfNeeded();
    const position = await scrolled("html");
    expect(position).toBeGreaterThan(1000);
    await last.click();
    await region(page, "Symbol").waitFor();
    await page.goBack();
    await expect.poll(() => scrolled("html")).toBe(position);
    await page.reload();
    await page.locator(".diagram img").waitFor();
    await expect.poll(() => scrolled("html")).toBe(position);

    await page.goto(`${url}/app/source/store/store/jobs.py?at=5`);
    await page.locator(".file").evaluate((file) => file.scrollTo(0, 2000));
    await section(page, "Map").click();
    await page.goBack();
    await expect.poll(() => scrolled(".file")).toBe(2000);
    await page.reload();
    await expect.poll(() => scrolled(".file")).toBe(2000);
  });

  test("the keyboard works after a search, and reaches the panel in a key or two", async () => {
    const page = await openPage(url);
    const focused = () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await button(page, "Search").click();
    await page.keyboard.type("job_1");
    await shows(page.getByRole("option").nth(1), /^job_1\n/);
    await press("ArrowDown", "Enter");
    await shows(region(page, "Symbol"), "def job_1()");
    await expect.poll(focused).toBe("Source");
    await press("Tab", "Enter");
    expect(await focused()).toBe("Symbol");
    await press("p");
    expect(await focused()).toBe("Source");
    await press("PageDown");
    await expect.poll(() => page.locator(".file").evaluate((file) => file.scrollTop)).toBeGreaterThan(300);
    await press("p");
    expect(await focused()).toBe("Symbol");

    await page.goto(`${url}/app/search?q=refund`);
    await page.getByRole("searchbox").fill("to_text");
    await press("Enter");
    await shows(page.locator(".named"), "to_text");
    expect(await focused()).toBe("Search for");
  });

  test("the map keeps its choice on the way down", async () => {
    const page = await openPage(`${url}/app/map?open=store`);
    await box(page, "money").getByRole("button").click();
    for (const name of ["money", "rounding.py"]) await link(page, `Open ${name}`).click();
    await box(page, "round_cents").waitFor();
    await shows(region(page, "Impact").getByRole("heading", { level: 2 }), "money");
  });

  test("Status fails what doctor fails and knows of a silent server, and a view opened meanwhile recovers", async () => {
    const page = await openPage(server.signInUrl, { expected: /ERR_(CONNECTION|EMPTY)/ });
    const main = page.getByRole("main");
    await section(page, "Status").click();
    await shows(main, `loregate --home ${home} connect claude-code --write`);
    const checks = page.getByRole("list", { name: "Checks" });
    await button(page, "Check them").click();
    await shows(checks, /git/);
    const settings = readFileSync(path.join(home, "loregate.yaml"), "utf8");
    writeFiles(home, { "loregate.yaml": "embeder: {}\n" });
    await checks.waitFor({ state: "detached" });
    await button(page, "Check them").click();
    await shows(checks, /unknown key "embeder".*failing/s);
    writeFiles(home, { "loregate.yaml": settings });

    await shows(page.locator(".lead"), "up to date");
    server.signal("SIGSTOP");
    await shows(page.locator(".lead"), "does not answer").finally(() => server.signal("SIGCONT"));
    await shows(page.locator(".lead"), "up to date");

    await server.stop();
    await shows(page.locator(".lead"), "does not answer");
    await section(page, "Map").click();
    await main.getByRole("status", { name: "Loading" }).waitFor();
    await serve(home, ["--port", new URL(url).port]);
    await box(page, "store").waitFor();
  });
});
