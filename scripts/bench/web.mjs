// The size and time of the web app's first view, beside the same overview as a static page of `wiki export`.
// node scripts/bench/web.mjs [REPOSITORY…] | --home DIR. By default it makes up 22 repositories.
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { chromium } from "playwright-core";
import { loregateCommand, median, printTable, scratchFolder, timeCommand } from "./support/measure.mjs";

const RUNS = 7;
const [REPOSITORIES, FOLDERS, FILES] = [22, 20, 6];
const { values, positionals } = parseArgs({ options: { home: { type: "string" } }, allowPositionals: true });
const scratch = scratchFolder();
const home = values.home ?? path.join(scratch, "home");

function write(file, text) {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** Each depends on the one at half its number. */
function makeUpRepository(_, number) {
  const [root, used] = [path.join(scratch, `service${number}`), `service${number >> 1}`];
  const manifest = `[project]\nname = "service${number}"\ndescription = "Does one part of the work."\ndependencies = ["${used}"]\n`;
  write(path.join(root, "pyproject.toml"), manifest);
  for (let index = 0; index < FOLDERS * FILES; index++) {
    const text = `from ${used}.part0.step0 import step0 as start\n\n\ndef step${index}():\n    return start()\n`;
    write(path.join(root, `service${number}/part${index % FOLDERS}/step${index}.py`), text);
  }
  return root;
}

/** In a new profile, so with nothing cached: from the navigation's start to the frame that shows the repositories. */
async function visit(browser, address) {
  const page = await browser.newPage();
  await page.addInitScript(() => {
    window.shown = new Promise(function look(resolve) {
      requestAnimationFrame(() => (document.querySelector(".cards li") ? resolve(performance.now()) : look(resolve)));
    });
  });
  await page.goto(address, { waitUntil: "networkidle" });
  const measured = await page.evaluate(async () => ({
    ms: await window.shown,
    bytes: performance.getEntries().reduce((sum, { transferSize = 0 }) => sum + transferSize, 0),
    repositories: document.querySelectorAll(".cards li").length,
  }));
  await page.close();
  return measured;
}

if (!values.home) {
  write(path.join(home, "loregate.yaml"), "embedder: { provider: none }\n");
  const roots = positionals.length > 0 ? positionals : Array.from({ length: REPOSITORIES }, makeUpRepository);
  await timeCommand(loregateCommand(home, "index", ...roots));
}
await timeCommand(loregateCommand(home, "wiki", "export", path.join(scratch, "site")));
const staticPage = pathToFileURL(path.join(scratch, "site/index.html")).href;

const find = "command -v chromium-headless-shell || command -v chromium";
const executablePath = process.env.LOREGATE_TEST_CHROMIUM ?? String(execSync(find)).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
await visit(browser, staticPage);
const { command, args } = loregateCommand(home, "serve", "--port", "0");
const server = spawn(command, args, { stdio: ["ignore", "pipe", "ignore"] });
try {
  const [url] = /http\S+/.exec((await once(server.stdout, "data"))[0]);
  const first = await visit(browser, url);
  const [app, plain] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    app.push((await visit(browser, url)).ms);
    plain.push((await visit(browser, staticPage)).ms);
  }
  const row = (name, ms) => [name, `${Math.round(ms)} ms`, `${(ms / median(plain)).toFixed(1)}×`];
  console.log(
    `${first.repositories} repositories; ${(first.bytes / 1000).toFixed(1)} KB transferred, with the font and the API.\n`,
  );
  printTable(
    ["first view", "shown after", "ratio to the static page"],
    [
      row("right after `serve` starts", first.ms),
      row(`later, median of ${RUNS}`, median(app)),
      row("static page, from disk", median(plain)),
    ],
  );
} finally {
  server.kill();
  await Promise.all([once(server, "exit"), browser.close()]);
}
