import { beforeAll, expect, test } from "vitest";
import { indexedInProcess } from "./support.ts";

const SCHEMA = "CREATE TABLE feeds (\n  title text,\n  url text\n);\nCREATE TABLE users (name text);\n";
const FILES = {
  "news/schema.sql": SCHEMA,
  "news/migrations/2.sql": "ALTER TABLE feeds RENAME COLUMN url TO link;\n",
  "news/store.go": `package news
type Feed struct{ Title string }
func Load(db *sql.DB, feed *Feed) { db.QueryRow("SELECT title FROM feeds, users").Scan(&feed.Title) }
func Links(db *sql.DB) { db.Query("SELECT url FROM feeds") }
func Clear(db *sql.DB) { db.Exec("DELETE FROM feeds") }
`,
  "news/page.go": "package news\nfunc Show(feed Feed) string { return feed.Title }\n",
  "gym/models.py": "from sqlmodel import SQLModel\nclass Member(SQLModel, table=True):\n    visits: int\n",
  "gym/door.py":
    "from models import Member\ndef enter(member: Member):\n    known = member.visits\n    member.visits = 1\ndef greet(member: Member):\n    if member.visits:\n        pass\n",
  "club/schema.sql": "CREATE TABLE hats (label text);\n",
  "club/hat.rb":
    "class Hat < ApplicationRecord\n  def tidy\n    update!(\n      label: 1\n    )\n    errand\n  end\nend\n",
  "pets/Pets.java": `import jakarta.persistence.*;
@MappedSuperclass class Named { String name; }
@Entity class Cat extends Named {}
@Entity class Dog extends Named {}
class Desk { String call(Dog dog) { return dog.name; } }
`,
};

let ask;
beforeAll(async () => {
  ({ ask } = await indexedInProcess(FILES));
});
const listed = (edges) => edges.map(({ kind, at }) => `${at} ${kind}`).sort();
const affectedBy = async (change) => (await ask("graph_impact", change)).affected.map(({ symbol }) => symbol).sort();

test("a bare name in a join belongs to the table that has it, and so does the field that it is read into", async () => {
  const { edges } = await ask("graph_neighbors", { target: "column:feeds.title" });
  expect(listed(edges)).toEqual([
    "news/page.go:2 reads",
    "news/schema.sql:2 declares",
    "news/store.go:2 declares",
    "news/store.go:3 reads",
  ]);
  const used = await ask("graph_neighbors", { target: "Load", direction: "out" });
  expect(JSON.stringify(used.edges)).toContain("feeds.title");
  expect(JSON.stringify(used)).not.toContain("users.title");
});

test("a key is listed on its own line, and a method that no schema bears out is no column", async () => {
  const { edges } = await ask("graph_neighbors", { target: "column:hats.label" });
  expect(listed(edges)).toEqual(["club/hat.rb:4 writes", "club/schema.sql:1 declares"]);
  const used = JSON.stringify((await ask("graph_neighbors", { target: "club/hat.rb", direction: "out" })).edges);
  expect(used).toContain("column:hats.label");
  expect(used).not.toContain("errand");
});

test("a function that reads a column and then sets it is its writer too", async () => {
  const { edges } = await ask("graph_neighbors", { target: "column:member.visits" });
  expect(listed(edges)).toEqual([
    "gym/door.py:3 reads",
    "gym/door.py:4 writes",
    "gym/door.py:6 reads",
    "gym/models.py:3 declares",
  ]);
});

test("a use of a field that several entities inherit is only possible for each column", async () => {
  const { edges, possible } = await ask("graph_neighbors", { target: "column:cat.name" });
  expect(listed(edges)).toEqual(["pets/Pets.java:2 declares"]);
  expect(listed(possible)).toEqual(["pets/Pets.java:5 reads"]);
});

test("the impact of a migration, of a line and of a diff starts from what they declare", async () => {
  expect(await affectedBy({ target: "news/migrations/2.sql" })).toEqual(expect.arrayContaining(["Links", "Clear"]));
  expect(await affectedBy({ target: "news/schema.sql:3" })).toEqual(["Links", "column:feeds.url"]);
  const diff =
    "--- a/news/schema.sql\n+++ b/news/schema.sql\n@@ -2,3 +2,3 @@\n   title text,\n-  url text\n+  url int\n );\n";
  expect(await affectedBy({ diff })).toEqual(["Links", "column:feeds.url"]);
});

test("a new migration that is not applied yet has its impact", async () => {
  const diff =
    "--- a/news/migrations/2.sql\n+++ b/news/migrations/2.sql\n@@ -1 +1,2 @@\n ALTER TABLE feeds RENAME COLUMN url TO link;\n+ALTER TABLE feeds DROP COLUMN title;\n";
  expect(await affectedBy({ diff })).toEqual(["Load", "Show", "column:feeds.title"]);
});

test("the neighbours of a schema are those who use what it declares", async () => {
  const { edges } = await ask("graph_neighbors", { target: "club/schema.sql" });
  expect([...new Set(listed(edges))]).toEqual(["club/hat.rb:3 writes"]);
});

test("a column's impact does not go on through what else is written beside it", async () => {
  const { ask: askDump } = await indexedInProcess({
    "dump/schema.sql": `${SCHEMA}INSERT INTO users (name) VALUES ('root');\n`,
    "dump/add.py": 'def add(db):\n    db.execute("INSERT INTO feeds (title, url) VALUES (?, ?)")\n',
    "dump/fetch.py": 'def fetch(db):\n    db.execute("SELECT url FROM feeds")\n',
  });
  const { affected } = await askDump("graph_impact", { target: "column:feeds.title" });
  expect(affected.map(({ symbol }) => symbol).sort()).toEqual(["add", "dump/schema.sql"]);
});
