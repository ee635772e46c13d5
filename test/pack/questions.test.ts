import { beforeAll, expect, test } from "vitest";
import { loregate } from "../support/cli.ts";
import { asker } from "../support/knowledge.ts";
import { commitAll, makeHome, makeRepo, writeFiles } from "../support/workspace.ts";

const chores = (name) =>
  Array.from(
    { length: 40 },
    (_, n) => `export function ${name}${n}(input) {\n  return input.trim() + "${n}";\n}\n`,
  ).join("\n");
const gate = (most) => `import { MAX_ATTEMPTS } from "./limits.js";

export function admit(user) {
  logger.info("looking at the attempts of a user", {
    user,
  });
  if (user.attempts >= MAX_ATTEMPTS * ${most}) throw new Error("lockout");
  return true;
}
`;
const SHOP = {
  "limits.js": `${chores("tidy")}\nexport const MAX_ATTEMPTS = 5;\n`,
  "gate.js": gate(1),
  "chores.js": chores("sweep"),
  "page.js": `export function onCheckoutButton(basket) {\n  return fetch("/api/parcels/dispatch", { method: "POST", body: basket });\n}\n`,
  "carriers/pigeon.js": `export class Pigeon {\n${"  fly() { return 'Pigeon'; }\n".repeat(3)}}\n`,
  "carriers/all.js": `import { Camel } from "./camel.js";\nimport { Pigeon } from "./pigeon.js";\n\nexport const CARRIERS = [\n  new Camel(),\n  new Pigeon(),\n];\n`,
  "carriers/camel.js": "export class Camel {}\n",
  "labels.yml": "camel: By camel\npigeon: By pigeon\n",
  "tests/gate.test.js": "const is_barred = true;\n",
  "views/visitors/entrance/partials/door.html": `${"<p>Welcome</p>\n".repeat(30)}{% if is_barred %}\n`,
  "style.css": ".lockout .attempts .user { color: red }\n",
};
const DEPOT = {
  "app.js": `import express from "express";\nimport { relay } from "./relay.js";\nconst app = express();\nexport function dispatch(request) {\n  return relay(request.body);\n}\napp.post("/api/parcels/dispatch", dispatch);\n`,
  "relay.js": `import { stow } from "./shelf.js";\nexport function relay(thing) {\n  return stow(thing);\n}\n`,
  "shelf.js": `export function stow(thing) {\n  warehouse.insert(thing);\n}\n`,
  "door.js": `export function admit(user) {\n  if (user.attempts > 9) throw new Error("lockout");\n}\n`,
  "chores.js": chores("mop"),
  "freight.js": `import { isBulky } from "./sizes.js";
export function freightSurcharge(crate) {
  if (isBulky(crate)) {
    return surchargeTable.freight;
  }
  return 0;
}

export function tidyUp(shelf) {
${Array.from({ length: 40 }, (_, n) => `  journal${n}.append(unrelated${n}, somethingElse${n}, andMore${n});`).join("\n")}
  return freightSurcharge(shelf.crate);
}
`,
  "sizes.js": "export function isBulky(thing) {\n  return thing.girth > 300;\n}\n",
  "docs/adr/0001-freight.md": `# Write freight records\n\nStatus: accepted\n\nWe keep records.\n\n${Array.from({ length: 50 }, (_, n) => `Freight meeting ${n} was long.\n`).join("\n")}`,
};

let ask;
beforeAll(async () => {
  const shop = makeRepo("shop", SHOP);
  writeFiles(shop, { "gate.js": gate(2) });
  commitAll(
    shop,
    "Allow twice the attempts\n\nPhones resend the form on a weak signal.\n\nSigned-off-by: A <a@example.org>",
  );
  const home = makeHome();
  await loregate(home, "index", shop, makeRepo("depot", DEPOT));
  ask = asker(home);
});
const question = (intent, terms, more) => ask("context_pack", { intent, terms, ...more });
const textOf = ({ sections }) => sections.map(({ content }) => content).join("\n");

test("guessed terms find the deciding lines, with the constant that they rest on, and little else", async () => {
  const answer = await question("When is somebody shut out of the shop?", [
    "lockout",
    "throttle",
    "attemp",
    "brute force",
  ]);
  expect(textOf(answer)).toContain("3 export function admit(user) {\n7  if (user.attempts >= MAX_ATTEMPTS * 2)");
  expect(textOf(answer)).toContain("export const MAX_ATTEMPTS = 5;");
  expect(textOf(answer)).not.toMatch(/logger|sweep/);
  expect(answer.files[0]).toBe("shop/gate.js");
  expect(answer.files).not.toContain("depot/door.js");
  expect(answer.meta.tokens_estimate).toBeLessThan(1000);
});

test("the function that a deciding line calls comes along, and only logic that is left out is marked", async () => {
  const text = textOf(await question("In depot, when does freight get a surcharge?", ["freightSurcharge"]));
  expect(text).toContain("3  if (isBulky(crate)) {\n4   return surchargeTable.freight;\n");
  expect(text).toMatch(/^1 export function isBulky\(thing\) \{\n2 {2}return thing.girth > 300;$(?!\n…)/m);
  expect(text).not.toContain("journal3.");
  expect(text).toMatch(/^…$/m);
  expect(text).not.toMatch(/^\d+ +\}$/m);
});

test("why: a record that only shares words with the question is summed up", async () => {
  const { sections } = await question("In depot, why does freight get a surcharge?", ["freightSurcharge"]);
  expect(sections.find(({ kind }) => kind === "decision").content).toBe("We keep records.");
});

test("a guessed name is shown where no hop leads", async () => {
  const answer = await question("When is somebody shut out of the shop?", ["lockout", "attempts", "is_barred"]);
  expect(textOf(answer)).toContain("shop/views/visitors/entrance/partials/door.html:31 {% if is_barred %}");
  expect(textOf(answer)).not.toMatch(/is_barred = true|color: red/);
});

test("why: the commit that last changed the lines gives its reason", async () => {
  const { sections } = await question("Why does the shop allow so many attempts before the lockout?");
  expect(sections.find(({ kind }) => kind === "history").content).toMatch(
    /^7 \w+ \S+ Allow twice the attempts: Phones resend the form on a weak signal\.$/,
  );
});

test("a flow is its hops in order, across repositories and through code that holds no word of the question", async () => {
  const { sections } = await question("Trace a basket from the checkout button to the warehouse", ["insert"]);
  const { content } = sections.find(({ kind }) => kind === "flow");
  expect(content.split("\n").filter((line) => /^\d+\. /.test(line))).toEqual([
    "1. shop/page.js:1",
    "2. depot/app.js:4 (by POST /api/parcels/dispatch)",
    "3. depot/relay.js:2",
    "4. depot/shelf.js:1",
  ]);
  expect(content).toContain("return stow(thing);");
});

test("another like X: each place that registers X, with its siblings", async () => {
  const text = textOf(await question("Add another carrier, like Pigeon"));
  for (const line of ["import { Pigeon }", "new Camel(),", "new Pigeon(),", "pigeon: By pigeon"])
    expect(text).toContain(line);
});

test("weak matches and none are told", async () => {
  const weak = await question("How does the quantum scheduler balance a user across galaxies and nebulae?");
  expect(weak.meta.notes.join()).toContain("The matches are weak");
  const none = await question("Quantum galaxies?");
  expect(none.sections).toEqual([]);
  expect(none.meta.notes.join()).toContain("Nothing in the index matches");
});

test("a small budget holds", async () => {
  const answer = await question("Trace a basket from the checkout button to the warehouse", [], { max_tokens: 500 });
  expect(answer.meta.tokens_estimate).toBeLessThanOrEqual(500);
  expect(answer.sections).not.toEqual([]);
});

test("search takes terms, and wrong ones cost nothing", async () => {
  const first = async (query, terms) => (await ask("rag_search", { query, terms, scope: "depot" })).hits[0]?.at;
  expect(await first("where are things put away", ["warehouse", "zebra"])).toMatch(/^depot\/shelf.js/);
  expect(await first("mop7", ["zebra", "yak"])).toBe(await first("mop7"));
});

test("commit messages are searched only when asked for", async () => {
  const query = "phones with a weak signal";
  expect((await ask("rag_search", { query })).hits.map(({ source }) => source)).not.toContain("history");
  expect((await ask("rag_search", { query, sources: ["history"] })).hits).toEqual([
    {
      at: expect.stringMatching(/^shop@\w{8}$/),
      source: "history",
      text: expect.stringMatching(/Allow twice the attempts\nPhones resend the form on a weak signal\.$/),
    },
  ]);
  expect((await ask("rag_search", { query, sources: ["history"], scope: "shop/carriers" })).hits).toEqual([]);
});

test("in a short report a rare word outweighs an everyday one", async () => {
  const home = makeHome();
  const files = {
    "web/app.py": 'def show_menu(): return "menu"\n',
    "pom.xml": "<project><name>jaeger-exporter</name></project>\n",
  };
  await loregate(home, "index", makeRepo("rank", files));
  const answer = await asker(home)("context_pack", { intent: "task", target: "Spans no longer show up in Jaeger" });
  expect(answer.files[0]).toBe("rank/pom.xml");
});

test("code that two services share is quoted once, with the place of the copy and the line that differs", async () => {
  const poller = (seconds) => `export function pollLedger(ledger, cursor) {
  const newest = ledger.newestEntry();
  if (newest.id < cursor.position) throw new Error("the ledger went backwards");
  const fresh = ledger.entriesAfter(cursor.position);
  cursor.position = newest.id;
  cursor.pauseFor(${seconds} * 1000, "ledger backwards");
  return fresh.map((entry) => entry.amount);
}
`;
  const home = makeHome();
  const files = { "a/poll.js": poller(30), "b/poll.js": poller(45), "chores.js": chores("sweep") };
  await loregate(home, "index", makeRepo("bank", { ...files, "banner.js": 'export const TITLE = "bank";\n' }));
  const text = textOf(await asker(home)("context_pack", { intent: "In bank, what if the ledger goes backwards?" }));
  expect(text.match(/ledger\.newestEntry/g)).toHaveLength(1);
  expect(text).toContain("Nearly the same: bank/b/poll.js:1-8");
  expect(text).toMatch(/pauseFor\(30.*pauseFor\(45/s);
  // The repository's name only says where to look.
  expect(text).not.toContain("TITLE");
});

test("where X has no name, the places are those of what is to be added", async () => {
  const answer = await question("Add a third kind of carriers to the shop, like the two already there.");
  expect(answer.files[0]).toBe("shop/carriers/all.js");
});

test.each([
  ["a document", { "README.md": "# Board\n\nA card's deadline is the `due_stamp` of a `ticket`.\n" }, "Tidy"],
  ["a commit", {}, "Put off a card's deadline"],
])("without terms, %s leads from the question's words to the code's", async (_, written, subject) => {
  const rule = (days) =>
    `export function postpone(ticket) {\n  ticket.due_stamp += ${days} * DAY;\n  return ticket;\n}\n`;
  const others = { "chores.js": chores("sweep"), "list.js": "export const stampOf = (ticket) => ticket.due_stamp;\n" };
  const root = makeRepo("board", {
    "rule.js": rule(1),
    "help.js": 'export const HELP = "deadline";\n',
    ...others,
    ...written,
  });
  writeFiles(root, { "rule.js": rule(7) });
  commitAll(root, subject);
  const home = makeHome();
  await loregate(home, "index", root);
  const answer = await asker(home)("context_pack", { intent: "By how much is the deadline of a card put off?" });
  expect(textOf(answer)).toContain("ticket.due_stamp += 7 * DAY;");
});

test("translations do not stand in for the code, unless the question is about them", async () => {
  const words = '<?php\nreturn [\n  "Locked after too many wrong attempts" => "…",\n  "Wrong password" => "…",\n];\n';
  const guard = "<?php\nfunction guard($user) {\n  if ($user->attempts > 5) $user->locked = true;\n}\n";
  const home = makeHome();
  await loregate(home, "index", makeRepo("desk", { "Locale/da_DK/words.php": words, "guard.php": guard }));
  const first = async (intent) => (await asker(home)("context_pack", { intent })).files[0];
  expect(await first("When is a user locked after wrong attempts?")).toBe("desk/guard.php");
  expect(await first("What is the translation of wrong password?")).toBe("desk/Locale/da_DK/words.php");
});
