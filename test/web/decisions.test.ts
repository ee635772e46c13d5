import { readFileSync } from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { COMMAND_LINE } from "../../src/gateway/registry/state.ts";
import { GATEWAY_AUDIENCE, startIssuer } from "../guard/issuer.ts";
import { callerNamed, guarded } from "../guard/upstream.ts";
import { selfSigned } from "../support/certificate.ts";
import { serve } from "../support/serving.ts";
import { writeFiles } from "../support/workspace.ts";
import { button, decide, describeInBrowser, expectUsable, link, openPage, shows, stopClock } from "./browser.ts";

/** The pauses between two clicks that the system does not take for a double click. */
const PAUSES_MS = [80, 400, 900];
const AGENT = { caller: callerNamed("agent:helper") };
const ANN = callerNamed("human:ann");
const LATER = { NODE_OPTIONS: `--import=${new URL("../support/later.mjs", import.meta.url)}` };

let issuer, certificate;
beforeAll(async () => {
  [issuer, certificate] = await Promise.all([startIssuer(), selfSigned()]);
});

// Everything here goes over TLS, and signs in with the JWT of a real issuer.
describeInBrowser("deciding in the web app", (testOnce) => {
  let bank, registry, guard, server;
  beforeAll(async () => {
    const settings = {
      serve: { anonymous: false, oidc: { issuer: issuer.url, audience: GATEWAY_AUDIENCE, user_kind: "human" } },
      policy: { servers: { bank: { write: ["human", "agent"], tools: { pay: { confirm: true } } } } },
    };
    bank = await guarded(settings, { servers: ["bank", "bank-eu"], owner: "ann" });
    ({ registry, guard } = bank.gateway);
    const home = writeFiles(bank.home, { "cert.pem": certificate.cert, "key.pem": certificate.key });
    const tls = ["--tls-cert", path.join(home, "cert.pem"), "--tls-key", path.join(home, "key.pem")];
    server = await serve(home, tls, LATER);
  });

  const pay = (amount, to = "Bob") => bank.call("pay", { amount, to }, AGENT);
  const described = (name) => registry.views.show("bank").tools.find((tool) => tool.name === name).description;

  async function signIn(page, claims = {}) {
    await page.getByLabel("Token").fill(await issuer.sign(claims));
    await page.keyboard.press("Enter");
    await shows(page.locator(".account"), claims.sub ?? "ann");
  }

  async function openAsAnn(route, options = {}) {
    const page = await openPage(server.url + route, { ignoreHTTPSErrors: true, hasClock: true, ...options });
    await signIn(page);
    return page;
  }

  /** The paths that the page posts to while `act` runs. */
  async function postsOf(page, act) {
    const posts = [];
    const note = (request) => request.method() === "POST" && posts.push(new URL(request.url()).pathname);
    page.on("request", note);
    await act();
    await Promise.all([page.waitForRequest(/healthz/), page.evaluate(() => fetch("/healthz").then(() => {}))]);
    page.off("request", note);
    return posts;
  }

  /** Whether or not the button looks ready, as a person's click does not wait. */
  async function clickAt(page, locator) {
    await locator.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await locator.boundingBox();
    await page.mouse.click(x + width / 2, y + height / 2);
  }

  /**
   * Clicks twice at each speed, and gives the number of posts of each gesture. The second click is the worst there can be:
   * `isDone` waits for all that the first one brings about, and it lands on whichever button has come next.
   */
  async function clickTwice(page, { first, next = first, before = () => {}, isDone }) {
    const counts = [];
    for (const pause of [undefined, ...PAUSES_MS]) {
      await before();
      await stopClock(page, first);
      const posts = await postsOf(page, async () => {
        await (pause ? first.click() : first.dblclick());
        await isDone(counts.length + 1);
        if (!pause) return;
        await page.clock.runFor(pause);
        await clickAt(page, next);
      });
      counts.push(posts.length);
      await page.clock.resume();
    }
    return counts;
  }

  test("a double click at any speed confirms one call, and none that slid under the pointer", async () => {
    for (let amount = 1; amount <= 7; amount++) await pay(amount);
    const page = await openAsAnn("/app/waiting");
    const first = button(page, "Confirm").first();
    const isDone = (count) => expect.poll(() => button(page, "Withdraw").count()).toBe(count);
    expect(await clickTwice(page, { first, isDone })).toEqual([1, 1, 1, 1]);
    expect(guard.waitingCalls(ANN).map((call) => call.arguments.amount)).toEqual([5, 6, 7]);

    // Someone else decides the call that the pointer is on.
    await stopClock(page, first);
    guard.decide(guard.waitingCalls(ANN)[0].id, ANN, "deny");
    await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    await expect.poll(() => button(page, "Confirm").count()).toBe(2);
    expect(await postsOf(page, () => clickAt(page, first))).toEqual([]);
  });

  testOnce(
    "a confirmed call is seen and withdrawn, a denied agent is told, and the log has the arguments",
    async () => {
      const [kept, denied] = [await pay(20, "bob@example.org"), await pay(21)];
      const page = await openAsAnn("/app/waiting");
      const card = ({ id }) => page.getByRole("region", { name: `Call ${id}` });
      await decide(button(card(denied), "Deny"));
      await card(denied).waitFor({ state: "detached" });
      await decide(button(card(kept), "Confirm"));
      await shows(card(kept), /agent:helper may call bank\/pay.*confirmed by human:ann.*"amount": 20/s);
      await expectUsable(page);
      await decide(button(card(kept), "Withdraw"));
      await card(kept).waitFor({ state: "detached" });
      const told = { code: "call_denied", message: "human:ann denied this call of bank/pay. Nothing was sent." };
      expect([await pay(20, "bob@example.org"), await pay(21)]).toMatchObject([told, told]);
      expect(bank.upstream.seen).toEqual([]);

      await bank.call("balance", {}, { ...AGENT, serverName: "bank-eu" });
      await link(page, "Audit log").click();
      const entries = () => page.locator(".audit summary strong").allInnerTexts();
      const filter = async (label, text) => {
        await page.getByLabel(label, { exact: true }).fill(text);
        await button(page, "Refresh").click();
      };
      await filter("Tool", "WITHDR");
      await expect.poll(entries).toEqual(["bank: registry withdraw"]);
      expect(await page.locator(".audit pre").textContent()).toMatch(/"amount": 20,\s+"to": "\[redacted/);
      await filter("Tool", "");
      await filter("Caller", "Help");
      await filter("Server", "-EU");
      await expect.poll(entries).toEqual(["bank-eu/balance"]);
      await filter("Server", '"bank"');
      await page.getByLabel("Outcome").selectOption("call_denied");
      await expect.poll(entries).toEqual(["bank/pay", "bank/pay"]);

      const day = (ahead) => new Date(Date.now() + ahead * 86_400_000).toLocaleDateString("sv");
      await filter("From", day(1));
      await shows(page.getByRole("main"), "No entries");
      await filter("From", day(-1));
      await filter("To", day(0));
      await expect.poll(entries).toEqual(["bank/pay", "bank/pay"]);
      await filter("To", day(-2));
      await shows(page.getByRole("main"), "No entries");
    },
  );

  testOnce("a double click at any speed approves one tool, and a rejection can be taken back", async () => {
    const propose = (round) => {
      const api = JSON.parse(readFileSync(path.join(bank.home, "bank.json"), "utf8"));
      for (const name of ["balance", "statement", "pay"])
        Object.values(api.paths[`/${name}`])[0].summary = `Round ${round}.`;
      writeFiles(bank.home, { "bank.json": JSON.stringify(api) });
      return registry.refresh("bank", COMMAND_LINE);
    };
    const page = await openAsAnn("/app/registry/bank?tab=changes");
    const approvals = button(page, "Approve");
    let round = 0;
    const waiting = async () => {
      await propose(round);
      await page.reload();
      await approvals.first().waitFor();
      return approvals.count();
    };
    // The server reads the file too, so the page may load before the registry has settled.
    const before = () => {
      round++;
      return expect.poll(waiting).toBe(3);
    };
    const isDone = () => expect.poll(() => approvals.count()).toBe(2);
    expect(await clickTwice(page, { first: approvals.first(), before, isDone })).toEqual([1, 1, 1, 1]);

    await decide(button(page, "Reject all"));
    await decide(button(page, "Review it again").first());
    await shows(page.getByRole("main"), /1 change\. Agents get.*Rejected\s+1 change/s);
    expect(registry.views.summary("bank")).toMatchObject({ pending: 1, rejected: 1 });
  });

  testOnce("a restore shows what it will change, and no double click passes through its question", async () => {
    const edit = (description) => registry.editTool("bank", "refund", { description }, COMMAND_LINE);
    const { version } = edit("Pays back a part.");
    edit("Pays back all.");
    const page = await openAsAnn("/app/registry/bank?tab=history");
    const [first, next] = ["Restore", "Really restore"].map((verb) => button(page, `${verb} version ${version}`));
    const before = async () => (await next.isVisible()) && button(page, "Cancel").click();
    expect(await clickTwice(page, { first, next, before, isDone: () => next.waitFor() })).toEqual([0, 0, 0, 0]);
    await shows(page.locator(".diff"), /Pays back all\.\s+Pays back a part\./);
    await expectUsable(page);
    await decide(next);
    await expect.poll(() => described("refund")).toBe("Pays back a part.");
  });

  test("neither a double click at any speed nor a held key sends a write twice", async () => {
    const page = await openAsAnn("/app/registry/bank/refund");
    await page.getByLabel("amount").fill("5");
    const isDone = async (count) => {
      await expect.poll(() => bank.upstream.seen.filter(({ tool }) => tool === "refund").length).toBe(count);
      await page.getByRole("region", { name: "Result" }).waitFor();
    };
    expect(await clickTwice(page, { first: button(page, "Call"), isDone })).toEqual([1, 1, 1, 1]);

    await stopClock(page, button(page, "Call"));
    await page.getByLabel("amount").focus();
    const posts = await postsOf(page, async () => {
      await page.keyboard.down("Enter");
      await isDone(5);
      await page.clock.runFor(2000);
      await page.keyboard.down("Enter");
      await page.keyboard.up("Enter");
    });
    expect(posts).toEqual(["/api/tools/bank/refund"]);
  });

  testOnce("saving over a newer text is refused, and what was typed ends with signing out, in every tab", async () => {
    const page = await openAsAnn("/app/registry/bank/statement", { expected: /status of (409|401)/ });
    const editor = page.getByRole("textbox", { name: "Description" });
    await button(page, "Edit the description").click();
    await editor.fill("Mine.");
    registry.editTool("bank", "statement", { description: "Theirs." }, COMMAND_LINE);
    const refusal = page.waitForResponse(/describe/);
    await decide(button(page, "Save"));
    expect((await refusal).status()).toBe(409);
    await shows(page.getByRole("alert"), /Someone changed this description.*Theirs\./s);
    expect([await editor.inputValue(), described("statement")]).toEqual(["Mine.", "Theirs."]);
    await decide(button(page, "I have read theirs"));
    await decide(button(page, "Save"));
    await expect.poll(() => described("statement")).toBe("Mine.");

    await page.getByLabel("note").fill("For Ann's eyes");
    const otherTab = await page.context().newPage();
    await otherTab.goto(`${server.url}/app/account`);
    await decide(button(otherTab, "Sign out"));
    await otherTab.getByLabel("Token").waitFor();
    await otherTab.close();
    await signIn(page);
    expect(await page.getByLabel("note").inputValue()).toBe("");

    registry.disable("bank-eu", [], COMMAND_LINE);
    await page.goto(`${server.url}/app/registry`);
    await shows(page.getByRole("row", { name: /bank-eu/ }), /0 of 4 on\s+disabled/);
  });

  testOnce("a sign-in and a confirmation lapse, and what was typed waits for the same person", async () => {
    const { id } = await pay(30);
    guard.decide(id, ANN, "confirm");
    const page = await openAsAnn("/app/waiting", { expected: /status of 401/ });
    expect(await page.context().cookies()).toMatchObject([{ secure: true, httpOnly: true }]);
    await link(page.getByRole("region", { name: `Call ${id}` }), "bank/pay").click();
    await page.getByLabel("amount").fill("31");

    server.signal("SIGUSR2");
    await shows(page.locator(".banners"), "Your sign-in has ended.");
    await signIn(page, { exp: Math.floor(Date.now() / 1000) + 86_400 });
    expect(await page.getByLabel("amount").inputValue()).toBe("31");
    await page.goBack();
    await shows(page.getByRole("main"), "No call is waiting");
    await expect.poll(() => button(page, "Withdraw").count()).toBe(0);
  });
});
