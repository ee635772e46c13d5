import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { chromium, firefox } from "playwright-core";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { describeWith } from "../support/optional.ts";

const onPath = (...names) =>
  names.flatMap((name) => process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, name)));

/** Neither may ask any host for anything, so neither resolves a name. */
const BROWSERS = {
  Chromium: {
    // The headless shell is the same browser without its window, at a fraction of the cost.
    found: [process.env.LOREGATE_TEST_CHROMIUM ?? "", ...onPath("chromium-headless-shell", "chromium")].find(
      existsSync,
    ),
    launch: (executablePath) =>
      chromium.launch({
        executablePath,
        args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
      }),
  },
  Firefox: {
    found: [process.env.LOREGATE_TEST_FIREFOX ?? "", ...onPath("firefox-esr", "firefox")].find(existsSync),
    // The channel drives an unpatched Firefox over WebDriver BiDi. Playwright 1.65 needs a command that ESR 153 lacks.
    launch: (executablePath) =>
      firefox.launch({
        executablePath,
        channel: "moz-firefox",
        firefoxUserPrefs: {
          "network.dns.disabled": true,
          "network.trr.mode": 5,
          "network.proxy.type": 0,
          "network.captive-portal-service.enabled": false,
          "network.connectivity-service.enabled": false,
          "datareporting.policy.dataSubmissionEnabled": false,
          "datareporting.healthreport.uploadEnabled": false,
          "toolkit.telemetry.enabled": false,
          "toolkit.telemetry.unified": false,
          "app.normandy.enabled": false,
          "app.update.enabled": false,
          "dom.push.connection.enabled": false,
          "dom.ipc.processPrelaunch.enabled": false,
          "fission.autostart": false,
        },
      }),
  },
};
const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

let current;

/**
 * Runs a suite in Chromium, or in the browser that `LOREGATE_TEST_BROWSER` names. A suite that takes `testOnce` runs in
 * Firefox too, less the tests that it declares with that: Firefox takes twice the time.
 */
export function describeInBrowser(title, suite) {
  const alsoInFirefox = suite.length > 0;
  const main = process.env.LOREGATE_TEST_BROWSER ?? "Chromium";
  for (const name of new Set(alsoInFirefox ? [main, "Firefox"] : [main])) {
    describeWith(name, BROWSERS[name].found, `${title} (${name})`, () => {
      beforeAll(async () => {
        current = await BROWSERS[name].launch(BROWSERS[name].found);
        return () => current.close();
      });
      suite(name === main ? test : () => {});
    });
  }
}

export const PHONE = { viewport: { width: 375, height: 740 }, colorScheme: "dark" };

/**
 * A page in a profile of its own. Its test fails if it writes an error to the console that is not `expected`,
 * opens a dialog, or asks another host for anything; such a request is never sent.
 */
export async function openPage(address, { expected = /(?!)/, hasClock = false, ...options } = {}) {
  const context = await current.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  context.setDefaultTimeout(60_000);
  if (hasClock) await Promise.all([context.clock.install(), context.addInitScript(countRequests)]);
  const faults = [];
  context.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(address).origin) faults.push(`asked for ${request.url()}`);
  });
  const page = await context.newPage();
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
  onTestFinished(async () => {
    const unexpected = faults.filter((fault) => !expected.test(fault));
    await context.close();
    expect(unexpected).toEqual([]);
  });
  await page.goto(address);
  return page;
}

/** Runs in the page. */
function countRequests() {
  const send = window.fetch;
  window.unanswered = 0;
  window.fetch = async (...request) => {
    window.unanswered++;
    try {
      const response = await send(...request);
      await response.clone().text();
      return response;
    } finally {
      window.unanswered--;
    }
  };
}

/** For a page with `hasClock`: waits until a button is ready and holds the time, so that load cannot stretch a gesture. */
export async function stopClock(page, ready) {
  await ready.waitFor();
  const stop = async () => {
    await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 1100);
    // An answer that moved the button now would make it rest for as long as the clock stands.
    await expect.poll(() => page.evaluate("unanswered")).toBe(0);
    return ready.isEnabled();
  };
  await expect.poll(stop).toBe(true);
}

/** Clicks a button that changes something, and again if the page moved it in that very moment, which makes it rest. */
export async function decide(target, gesture = "click") {
  const page = target.page();
  const click = async () => {
    const seen = await page.evaluateHandle(() => {
      const seen = {};
      addEventListener("click", (event) => Object.assign(seen, { event }), { capture: true, once: true });
      return seen;
    });
    await target[gesture]();
    return seen.evaluate(({ event }) => event?.defaultPrevented === false);
  };
  await expect.poll(click).toBe(true);
}

/** Waits until an element holds the text. */
export const shows = (locator, text) => expect.poll(() => locator.innerText()).toMatch(text);

export const link = (within, name) => within.getByRole("link", { name, exact: true });
export const button = (within, name) => within.getByRole("button", { name, exact: true });

/** No serious finding of axe, and nothing wider than the window. */
export async function expectUsable(page) {
  await page.waitForFunction(() => document.querySelector("main") && !document.querySelector(".loading"));
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(AXE);
  const findings = await page.evaluate(async () => {
    const { violations } = await window.axe.run({ preload: false, resultTypes: ["violations"] });
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    const tooWide = document.documentElement.scrollWidth > innerWidth ? ["wider than the window"] : [];
    return [...serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), ...tooWide];
  });
  expect(findings, page.url()).toEqual([]);
}
