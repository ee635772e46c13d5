import { beforeAll, expect, test } from "vitest";
import { indexedInProcess } from "./support.ts";

const FILES = {
  "books/schema.sql": `CREATE TABLE invoices (id int, total int, due_date date);
CREATE TABLE notes (id int, total int);
CREATE TABLE line_items (id int, label text, price int);
CREATE TABLE sent_mails (id int);
CREATE TABLE parcels (id int, zip_code text, tracking_code text);
`,
  "books/parcels/wire.py": 'alias("zipCode")\n',
  "books/rows.py": `def late(db, invoice, note, github_invoice):
    db.execute("SELECT * FROM invoices")
    print(invoice.total, invoice["due_date"])
    print(note.total, github_invoice.total)
    invoice.total = 0

def fetched(response):
    invoice = response.json()
    return invoice.total

def store(db, due_date: str):
    db.execute("INSERT INTO invoices VALUES (:all)", {"due_date": 1})
`,
  "books/parcels/view.py":
    'def show(item):\n    parcel = item.sendable\n    return {"tracking_code": parcel.tracking_code}\n',
  "books/far.py": "def show(invoice):\n    return invoice.total\n",
  "books/page.ts": "export const total = (invoice) => invoice.due_date;\n",
  "books/finder.py": 'Invoice.filter(due_date__lt=1)\ndrop("index_invoices_on_due_date")\n',
  "books/LineItem.java": "class LineItem { int id; String label; int price; }\n",
  "books/Desk.java": "class Desk { int sum(LineItem one) { return one.price; } }\n",
  "books/purge.rb": 'PURGE = { table: "sent_mails" }\n',
  "books/sender.rb": "def last(user)\n  user.sent_mails.last\nend\n",
  "books/reader.rb": "def read(user)\n  user.sent_mail # or user.sent_mail\n  user.sent_mail\nend\n",

  "club/package.json": '{ "dependencies": { "@prisma/client": "6" } }',
  "club/schema.prisma": "model Team {\n  id Int\n  members Seat[]\n}\nmodel Seat {\n  id Int\n}\n",
  "club/teams.ts": `export const all = () => paged({ include: { members: true } });
export const isTab = (path) => path.includes("members");
`,
  "club/size.ts": "export const size = (team) => team.members.length;\n",

  "team/app/models/user.rb": "class User < ApplicationRecord\n  has_and_belongs_to_many :spaces\nend\n",
  "team/app/models/space.rb": "class Space < ApplicationRecord\nend\n",
  "team/schema.sql": "CREATE TABLE spaces_users (joined_on date);\n",
  "team/join.rb": "User.first.spaces\ndef dates(rows) = rows.pluck(:joined_on)\nSettings.mail.host\n",
  "team/config/settings.yml": "mail:\n  host: a\n",
  "team/app/views/logs/_log_join.html.erb": "<p>joined</p>\n",
  "team/app/views/logs/index.html.erb": '<%= render "logs/log_#{kind}" %>\n<%= render "logs/row_#{kind}" %>\n',

  "site/.env": "SITE_PAGE_SIZE=\nSITE_LOG_LEVEL=\nIS_DEMO=\nREDIS_HOST=\nMAIL_API_KEY=\n",
  "site/app/settings.py": 'import os\nPAGE_TITLE = os.getenv("PAGE_TITLE")\n',
  "site/app/views.py": 'from django.conf import settings\nprint(settings.PAGE_TITLE)\nrequire("PAGE_TITLE")\n',
  "site/app/tasks.py": "from app import settings\nprint(settings.PAGE_TITLE)\n",
  "site/config/2fa.php": "<?php\nreturn ['flags' => ['isDemo' => env('IS_DEMO')]];\n",
  "site/demo.php": "<?php\nconfig('2fa.flags.isDemo');\nconfig('2fa.flags');\n__('2fa.flags.isDemo');\n",
  "site/auth.ts": `import { registerAs } from "@nestjs/config";
export default registerAs("auth", () => ({
  secret: process.env.JWT_KEY,
  life: process.env.JWT_TTL,
}));\n`,
  "site/config/default.yml": "auth:\n  life: 5\n",
  "site/sign.ts": 'configService.get("auth.secret");\nconfigService.get("auth.life");\n',
  "site/config.go": `package site
import "os"
type Config struct{ PageSize string }
type RedisConfig struct{ Host string }
type MailConfig struct{ Host string }
func Load(c *Config) { c.PageSize = os.Getenv("SITE_PAGE_SIZE") }
`,
  "site/serve.go": `package site
func Size(c Config) string { return c.PageSize }
func Dial(r RedisConfig) string { return r.Host }
func Send(m MailConfig) string { return m.Host }
`,
  "site/fly.toml": '[env]\n  SITE_LOG_LEVEL = "1"\n',
  "site/log.rs": "fn level() { CONFIG.site_log_level(); }\n",
  "site/log.lua": "print(options.logLevel)\n",
  "site/mail.lua": "-- mail\nsend(options.apiKey)\n",
  "site/maps.lua": "draw(options.apiKey)\n",
  "site/keys.rb":
    'require_keys("SECRET_KEY_BASE", "MAIL_API_KEY", "SITE_LOG_SALT")\nwarn "set the \'MAIL_API_KEY\' first"\n',
  "site/filter.py":
    "import django_filters\nclass Late(django_filters.Filter):\n    def sift(self): ...\n@plug\ndef on_start(): ...\n",
};

let ask;
beforeAll(async () => {
  ({ ask } = await indexedInProcess(FILES));
});

async function usersOf(target) {
  const { edges, possible, mentions } = await ask("graph_neighbors", { target });
  return [
    ...edges.filter(({ kind }) => kind !== "declares").map(({ at, kind }) => `${at} ${kind}`),
    ...possible.map(({ at, kind }) => `${at} ${kind}?`),
    ...mentions.map(({ path, lines }) => `${path}:${lines} mention`),
  ]
    .map((place) => place.replace(/^\w+\//, ""))
    .sort();
}

test("an untyped row is known by its variable's name, if its file or the column's name bears that out", async () => {
  expect(await usersOf("column:invoices.total")).toEqual([
    "far.py:2 reads?",
    "page.ts:1 mention",
    "rows.py:3 reads",
    "rows.py:4 mention",
    "rows.py:5 writes",
    "rows.py:9 reads?",
    "schema.sql:2 mention",
  ]);
  const { affected } = await ask("graph_impact", { target: "column:invoices.total", depth: 1 });
  expect(affected.map(({ symbol }) => symbol)).toContain("late");
});

test("a row that comes from a relation is read for certain, also after a key of the column's name", async () => {
  expect(await usersOf("column:parcels.tracking_code")).toEqual(["parcels/view.py:3 reads"]);
});

test("a key is written by the function that writes its table, and longer names that hold it are mentions", async () => {
  expect(await usersOf("column:invoices.due_date")).toEqual([
    "finder.py:1,2 mention",
    "page.ts:1 mention",
    "rows.py:11 mention",
    "rows.py:12 writes",
    "rows.py:3 reads",
  ]);
});

test("a class that looks like a table without a model stands for its columns, and its users are listed", async () => {
  expect(await usersOf("column:line_items.price")).toEqual(["Desk.java:1 reads"]);
  expect(await usersOf("table:line_items")).toEqual(["Desk.java:1 mention", "LineItem.java:1 mention"]);
});

test("a table is found by a relation that is loaded, and listed by one that is only named", async () => {
  expect(await usersOf("table:Seat")).toEqual(["schema.prisma:3 references", "size.ts:1 mention", "teams.ts:1 reads"]);
  expect(await usersOf("table:sent_mails")).toEqual([
    "purge.rb:1 references",
    "reader.rb:2 mention",
    "sender.rb:2 mention",
  ]);
});

test("a variable is read by those who use the constant, field or key that takes its value", async () => {
  expect(await usersOf("env:PAGE_TITLE")).toEqual([
    "app/settings.py:2 reads",
    "app/tasks.py:2 reads",
    "app/views.py:2 reads",
    "app/views.py:3 references",
  ]);
  expect(await usersOf("env:JWT_KEY")).toEqual(["auth.ts:3 reads", "sign.ts:1 reads"]);
  expect(await usersOf("env:JWT_TTL")).toEqual(["auth.ts:4 reads", "sign.ts:2 reads?"]);
  expect(await usersOf("env:SITE_PAGE_SIZE")).toEqual(["config.go:6 reads", "serve.go:2 reads"]);
  expect(await usersOf("env:IS_DEMO")).toEqual(["config/2fa.php:2 reads", "demo.php:2 reads", "demo.php:3 reads?"]);
  expect(await usersOf("env:REDIS_HOST")).toEqual(["config.go:4 reads", "serve.go:3 reads"]);
});

test("a key may be read with its section, and Django's settings by importing their module", async () => {
  expect(await usersOf("config:2fa.flags.isDemo")).toEqual([
    "demo.php:2 reads",
    "demo.php:3 reads?",
    "demo.php:4 mention",
  ]);
  expect(await usersOf("config:PAGE_TITLE")).toContain("app/tasks.py:2 reads");
});

test("the last words of a setting are a mention in a file that has the word before them", async () => {
  expect(await usersOf("env:MAIL_API_KEY")).toEqual([
    "keys.rb:1 references",
    "keys.rb:2 mention",
    "mail.lua:2 mention",
  ]);
  expect(await usersOf("config:site.log.level")).toEqual(["log.lua:1 mention", "log.rs:1 mention"]);
});

test("a variable is found in a file that no rule reads, and in another case on the settings", async () => {
  expect(await usersOf("env:SITE_LOG_LEVEL")).toEqual(["fly.toml:2 references", "log.lua:1 mention", "log.rs:1 reads"]);
});

test("a joining table, a column in an untyped query, a key in its section and a partial with a computed name", async () => {
  expect(await usersOf("table:spaces_users")).toEqual(["join.rb:1 references"]);
  expect(await usersOf("column:spaces_users.joined_on")).toEqual(["join.rb:2 reads"]);
  expect(await usersOf("team#config:mail.host")).toContain("join.rb:3 reads");
  expect(await usersOf("team/app/views/logs/_log_join.html.erb")).toEqual(["app/views/logs/index.html.erb:1 mention"]);
});

test("a string in a folder that is only named like the table may be its column", async () => {
  const { edges, possible } = await ask("graph_neighbors", { target: "column:parcels.zip_code" });
  const inWire = (list) => list.filter(({ at }) => at.includes("wire.py")).length;
  expect([inWire(edges), inWire(possible)]).toEqual([0, 1]);
});

test("a method without users says when a library may call it", async () => {
  const { meta } = await ask("graph_neighbors", { target: "Late.sift" });
  expect(meta.notes).toContain(
    "A library may call it: its class builds on django_filters.Filter, which is not indexed.",
  );
  expect((await ask("graph_neighbors", { target: "on_start" })).meta.notes).toContain(
    "A library may call it: it is marked plug.",
  );
  expect((await ask("graph_neighbors", { target: "fetched" })).meta.notes).toBeUndefined();
});
