import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { hasNeo4j, startNeo4j } from "../../scripts/backends/neo4j.mjs";
import { loregate, run } from "../support/cli.ts";
import { asker, indexed } from "../support/knowledge.ts";
import { describeWith } from "../support/optional.ts";
import { stdioClient } from "../support/serving.ts";
import { SHOP } from "../support/shop.ts";
import { makeHome, tempFolder, writeFiles } from "../support/workspace.ts";
import { relayTo } from "./relay.ts";
import { changeSettings, doctorOn } from "./support.ts";

const QUESTIONS = [
  ...["post", "Store.save", "DiskStore", "ledger", "shop/shop/invoice.py"].flatMap((target) => [
    ["graph_neighbors", { target, direction: "both", depth: 3 }],
    ["graph_impact", { target }],
  ]),
  ["graph_neighbors", { target: "loadUser", direction: "out", to: "round_cents" }],
  ["context_pack", { intent: "impact", target: "round_cents" }],
];
const CALLERS = ["graph_neighbors", { target: "post", kinds: ["calls"] }];

const KAFKA = 'import { Kafka } from "kafkajs";\nconst kafka = new Kafka({});\n';
const WIRED = {
  till: {
    "compose.yaml": "services:\n  shop:\n    build: .\n    environment:\n      REGION: eu\n",
    "schema.sql": "CREATE TABLE orders (\n  total int\n);\n",
    "money.proto": 'syntax = "proto3";\nmessage Money {\n  string currency_code = 1;\n}\n',
    "price.py": "import money_pb2\n\ndef price():\n    return money_pb2.Money(currency_code='EUR')\n",
    "order.ts": `${KAFKA}export function place(db) {
  db.query("INSERT INTO orders (total) VALUES (1)", process.env.REGION);
  kafka.producer().send({ topic: "placed", messages: [] });
}
export const sum = (db) => db.query("SELECT total FROM orders");`,
  },
  books: {
    "ledger.ts": `${KAFKA}export function book() { kafka.consumer().subscribe({ topic: "placed" }); }`,
    "src/main/resources/application.yml": "books:\n  rate: 3\n",
    "src/main/java/Rates.java": `import org.springframework.beans.factory.annotation.Value;
class Rates { @Value("\${books.rate}") int rate; }`,
  },
};
const THINGS = [
  "env:REGION",
  "config:books.rate",
  "table:orders",
  "column:orders.total",
  "topic:placed",
  "Money.currency_code",
];

async function answersOf(home, questions) {
  const ask = asker(home);
  const answers = [];
  for (const [tool, args] of questions) answers.push(await ask(tool, args));
  return answers;
}

describeWith("Neo4j: .ci/install/neo4j.sh", hasNeo4j, "the graph in Neo4j", () => {
  let server;
  let graph;
  beforeAll(async () => {
    server = await startNeo4j(tempFolder(), { isBrief: true });
    graph = { ...server.settings, timeout_ms: 30_000 };
  });
  afterAll(() => server.stop());

  const idOf = async (home) => (await doctorOn(home, "neo4j")).detail.split(" ").at(-1);
  const census = (id) =>
    server.query(`MATCH (node:Loregate {home: '${id}'})
      RETURN coalesce(node.path, '') + '#' + node.name AS node, COUNT { (node)--() } AS edges ORDER BY node, edges`);
  async function expectAsEmbedded({ home, roots }, questions = QUESTIONS) {
    const embedded = makeHome();
    await loregate(embedded, "index", ...Object.values(roots));
    const answers = await answersOf(home, questions);
    expect(answers).toEqual(await answersOf(embedded, questions));
    return answers;
  }

  test("answers as the embedded graph does, through edits and a rebuild", async () => {
    const workspace = await indexed({ ...SHOP, ...WIRED }, { graph });
    const { home, roots } = workspace;
    const questions = [
      ...THINGS.map((target) => ["graph_neighbors", { target }]),
      ...[...THINGS, "place"].map((target) => ["graph_impact", { target }]),
      ["graph_neighbors", { target: "place", direction: "out", to: "book" }],
      ...QUESTIONS,
    ];
    const answers = await expectAsEmbedded(workspace, questions);
    for (const [at, target] of THINGS.entries()) expect(answers[at].edges, target).not.toHaveLength(0);
    const kinds = await server.query(
      "MATCH (node:Loregate)-[edge]-() UNWIND labels(node) + type(edge) AS name RETURN DISTINCT name",
    );
    const names = "EnvironmentVariable Setting Table Column Topic Field DECLARES READS WRITES PUBLISHES SUBSCRIBES";
    expect(kinds.map(({ name }) => name)).toEqual(expect.arrayContaining(names.split(" ")));

    // The files that a variable, a table and a topic were first met in go, while their other users stay.
    writeFiles(roots.till, {
      "compose.yaml": null,
      "schema.sql": null,
      "order.ts": null,
      "a.ts": WIRED.till["order.ts"],
    });
    writeFiles(roots.ledger, {
      "src/ledger/books.py": SHOP.ledger["src/ledger/books.py"].replace("close_day", "close"),
    });
    writeFiles(roots.shop, { "tests/test_invoice.py": null, "shop/gift.py": "import ledger\n\nledger.post(1)\n" });
    await loregate(home, "index");
    await expectAsEmbedded(workspace, questions);

    const id = await idOf(home);
    const updated = await census(id);
    await loregate(home, "index", "--rebuild");
    expect(await census(id)).toEqual(updated);
    expect(JSON.stringify(updated)).not.toMatch(/close_day|test_refund/);
    expect(JSON.stringify(await server.query("MATCH (node:Symbol) RETURN node.signature"))).not.toContain("ghp_");
  });

  test("reads its answers from Neo4j, where the manual's queries work too", async () => {
    const { home, ask } = await indexed(SHOP, { graph });
    const queries = [...readFileSync("docs/backends.md", "utf8").matchAll(/```cypher\n(.*?)```/gs)]
      .flatMap(([, block]) => block.split(";"))
      .filter((query) => query.includes("RETURN"));
    expect(queries).toHaveLength(5);
    for (const query of queries) expect(await server.query(query), query).not.toEqual([]);

    expect((await ask(...CALLERS)).edges).toHaveLength(2);
    await server.query(`MATCH (:Method {name: 'refund', home: '${await idOf(home)}'})-[call:CALLS]->() DELETE call`);
    expect((await ask(...CALLERS)).edges.map(({ symbol }) => symbol)).toEqual(["DiskStore.save"]);
  });

  test("leaves another home's data, and a person's own, alone", async () => {
    const [ours, theirs] = [await indexed(SHOP, { graph }), await indexed(SHOP, { graph })];
    const [ourId, theirId] = [await idOf(ours.home), await idOf(theirs.home)];
    await server.query(`MATCH (gift:Class {name: 'Invoice', home: '${ourId}'})
      CREATE (:Note {text: 'mine'})-[:ABOUT]->(gift), (:File:Symbol {name: 'mine'})`);
    const before = await census(theirId);

    await loregate(ours.home, "index", "--rebuild");
    await loregate(ours.home, "repo", "remove", "shop");
    await loregate(ours.home, "repo", "remove", "ledger");
    expect(await census(ourId)).toEqual([]);
    expect(await census(theirId)).toEqual(before);
    const own = "MATCH (:Note)-[:ABOUT]->(about), (:File {name: 'mine'}) RETURN about.qualifiedName AS name";
    expect(await server.query(own)).toEqual([{ name: "Invoice" }]);
  });

  test("switches backend with one `index`, and catches up after an update that broke off", async () => {
    const relay = await relayTo(server.port);
    const workspace = await indexed(SHOP);
    const { home, ask } = workspace;
    changeSettings(home, { graph: { ...graph, url: `bolt://${relay.address}` } });
    expect((await ask(...CALLERS)).meta.notes.join()).toMatch(/Neo4j at .* is behind the index/);

    relay.failsAfterBytes = relay.sentBytes + 9000;
    expect((await run(home, ["index"])).stderr).toMatch(/Neo4j at .* cannot be reached/);
    changeSettings(home, { graph });
    expect(await ask(...CALLERS)).toMatchObject({ edges: { length: 2 }, meta: { index: "degraded" } });
    expect(await doctorOn(home, "neo4j")).toMatchObject({ ok: false, hint: "Run `loregate index`." });

    await loregate(home, "index");
    await expectAsEmbedded(workspace);
  });

  test.each(["down", "silent"])("a server outlives Neo4j being %s, and recovers", async (state) => {
    const relay = await relayTo(server.port);
    const { home, roots } = await indexed(SHOP, { graph });
    changeSettings(home, { graph: { ...server.settings, url: `bolt://${relay.address}` } });
    const client = await stdioClient(home);
    const ask = async () => (await client.callTool({ name: CALLERS[0], arguments: CALLERS[1] })).structuredContent;
    await expect.poll(ask).toMatchObject({ meta: { index: "ready" } });

    relay.set(state);
    const { edges, meta } = await ask();
    expect([edges.length, meta.index]).toEqual([2, "degraded"]);
    for (const [name, args] of [CALLERS, ["graph_impact", { target: "post" }], ["rag_search", { query: "post" }]]) {
      const { structuredContent } = await client.callTool({ name, arguments: args });
      expect(structuredContent.meta.notes.join(), name).toContain(`Neo4j at ${relay.address}`);
    }
    writeFiles(roots.shop, { "shop/gift.py": "import ledger\n\nledger.post(1)\n" });
    await expect.poll(ask).toMatchObject({ edges: { length: 3 } });

    relay.set("up");
    await expect.poll(ask).toMatchObject({ edges: { length: 3 }, meta: { index: "ready" } });
    await client.close();
  });

  test("says that a password is refused, and never which", async () => {
    const { home, ask } = await indexed(SHOP, { graph: { ...graph, password: "not-the-password" } });
    const said = JSON.stringify([await ask(...CALLERS), await run(home, ["index"]), await run(home, ["doctor"])]);
    expect(said.match(/refuses the user or the password/g)).toHaveLength(3);
    expect(said).not.toContain("not-the-password");
  });
});
