import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import http from "node:http";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { getMimeType } from "hono/utils/mime";
import { beforeAll, expect, test } from "vitest";
import { listening } from "../guard/upstream.ts";
import { loregate, run } from "../support/cli.ts";
import { makeHome, tempFolder, writeFiles } from "../support/workspace.ts";
import { button, describeInBrowser, expectUsable, link, openPage, PHONE, shows } from "./browser.ts";
import { MARKUP, MONEY, wikiHome } from "./workspace.ts";

let home, site, report;
beforeAll(async () => {
  ({ home } = await wikiHome());
  report = JSON.parse(await loregate(home, "wiki", "export", "--json"));
  site = path.join(home, "wiki-output/public");
});

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).filter((name) => statSync(path.join(folder, name)).isFile());
const read = (name) => readFileSync(path.join(site, name), "utf8");

test("every address in the site is relative and leads to a file, whose name any host can serve", () => {
  const addresses = filesIn(site)
    .filter((name) => /\.html$|^llms\.txt$/.test(name))
    .flatMap((name) =>
      [
        ...read(name).matchAll(name === "llms.txt" ? /\]\(([^)]+)\)/g : / (?:href|src)="(?!#|data:|https:)([^"]+)"/g),
      ].map(([, address]) => path.resolve(site, path.dirname(name), address)),
    );
  expect(addresses).toContain(path.join(site, "wiki", MONEY, "index.md"));
  expect(addresses.filter((file) => !file.startsWith(site) || !statSync(file).isFile())).toEqual([]);
  expect(filesIn(site).filter((name) => !/^[\w./\\-]+$/.test(name))).toEqual([]);
  expect(read("llms-full.txt")).toContain("The code defines `round_cents`");
});

test("the site holds no restricted repository, no source and no folder of this machine", () => {
  expect(report).toMatchObject({ folder: site, decisions: 1, left_out: ["payroll"] });
  const holding = (text) => filesIn(site).filter((name) => read(name).includes(text));
  expect(["payroll", "round(amount", path.dirname(home)].flatMap(holding)).toEqual([]);
  expect(holding("Sells things")).toContain("index.html");
});

test("a second export replaces the first, and a folder with other files is left as it is", async () => {
  const folder = path.join(tempFolder(), "new/site");
  writeFiles(home, { "wiki-output/private/passing/index.md": "# Passing\n\nSoon gone.\n" });
  await loregate(home, "wiki", "export", folder);
  expect(existsSync(path.join(folder, "wiki/passing/index.html"))).toBe(true);
  writeFiles(home, { "wiki-output/private/passing": null });
  await loregate(home, "wiki", "export", folder);
  expect(existsSync(path.join(folder, "wiki/passing"))).toBe(false);

  writeFiles(folder, { "wiki/store/notes.txt": "mine", "index.html": "edited" });
  expect(await run(home, ["wiki", "export", folder])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("wiki/store/notes.txt"),
  });
  expect(readFileSync(path.join(folder, "index.html"), "utf8")).toBe("edited");
});

test("a page does not grow with the number of pages beside it, and one page lists them all", async () => {
  const wide = makeHome();
  const exportOf = async (count) => {
    const names = Array.from({ length: count }, (_, index) => `part${100 + index}`);
    writeFiles(wide, Object.fromEntries(names.map((name) => [`wiki-output/private/${name}/index.md`, "# A part\n"])));
    await loregate(wide, "wiki", "export");
    return (name) => readFileSync(path.join(wide, "wiki-output/public", name, "index.html"), "utf8");
  };
  const few = (await exportOf(30))("wiki/part115");
  const many = await exportOf(90);
  expect(many("wiki/part115").length).toBe(few.length);
  expect(many("wiki/part189")).toMatch(/part188[\s\S]*\.\.\/pages\/index\.html/);
  expect(new Set(many("pages").match(/wiki\/part\d+/g)).size).toBe(90);
});

test("an empty home has nothing to export, and says how to begin", async () => {
  expect(await run(makeHome(), ["wiki", "export"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("loregate index"),
  });
});

describeInBrowser("an exported site", () => {
  test("is read and searched from a folder of a plain web host", async () => {
    const host = await listening(
      http.createServer(({ url }, response) => {
        const file = path.join(site, url.replace("/team/docs/", ""));
        if (!url.startsWith("/team/docs/") || !existsSync(file)) response.writeHead(404).end();
        else response.writeHead(200, { "content-type": getMimeType(file) }).end(readFileSync(file));
      }),
    );
    const page = await openPage(`${host}/team/docs/index.html`);
    await link(page.getByRole("main"), "store").click();
    await expect.poll(() => page.locator(".diagram img").evaluate((image) => image.naturalWidth)).toBeGreaterThan(100);
    await expectUsable(page);

    await page.keyboard.press("/");
    await page.keyboard.type("반올림");
    await shows(page.getByRole("option"), "Round once");
    await page.keyboard.press("Enter");
    await shows(page.locator("article"), MARKUP);
    await expectUsable(page);
  });

  test("finds a name, whole or begun, and none that only its parts spell", async () => {
    const page = await openPage(pathToFileURL(path.join(site, "index.html")).href);
    await button(page, "Search").click();
    for (const absent of ["round_money", "roundCents", "money.round_cents", "money zebra"]) {
      await page.getByRole("combobox").fill("round_ce");
      await shows(page.getByRole("listbox"), MONEY);
      await page.getByRole("combobox").fill(absent);
      await shows(page.getByRole("dialog"), "Nothing was found.");
    }
  });

  test("works from a disk and on a phone, where a claim opens its verdict", async () => {
    const page = await openPage(pathToFileURL(path.join(site, "index.html")).href, PHONE);
    await button(page, "Search").click();
    await page.keyboard.type("money");
    await page.getByRole("option", { name: MONEY }).first().click();
    await button(page, "Verified by qwen3, tier local").first().click();
    await shows(page.getByRole("dialog"), /The spans show it[\s\S]*rounding\.py:1/);
    await expectUsable(page);
    await page.keyboard.press("Escape");
    await page.getByText("Pages", { exact: true }).click();
    await link(page, "Decisions").click();
    await shows(page.getByRole("main"), "accepted");
  });
});
