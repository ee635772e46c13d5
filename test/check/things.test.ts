import { beforeAll, describe, expect, test } from "vitest";
import { run } from "../support/cli.ts";
import { indexed } from "../support/knowledge.ts";
import { git, writeFiles } from "../support/workspace.ts";

const rails = (...steps) =>
  `class Step < ActiveRecord::Migration[8.0]\n  def change\n${steps.map((step) => `    ${step}\n`).join("")}  end\nend\n`;
const django = (...steps) =>
  `from django.db import migrations\nclass Migration(migrations.Migration):\n    operations = [\n${steps.map((step) => `        migrations.${step},\n`).join("")}    ]\n`;
const knex = (up, down) =>
  `exports.up = function (knex) {\n  return ${up};\n};\nexports.down = function (knex) {\n  return ${down};\n};\n`;

const CLUB = {
  Gemfile: 'gem "rails"\n',
  "db/schema.rb":
    'ActiveRecord::Schema.define do\n  create_table "hats" do |t|\n    t.string "brim_size"\n    t.string "band_hue"\n  end\nend\n',
  "app/models/hat.rb": "class Hat < ApplicationRecord\nend\n",
  "lib/hat_tools.rb": "def widen(hat)\n  hat.brim_size = 9\nend\ndef paint(hat)\n  hat.band_hue\nend\n",
  "lib/hat_form.rb": 'def form(hat)\n  Hat.first\n  css("brim_size")\n  hat["brim_size"]\nend\n',
  "NOTES.md": "The brimSize is in inches.\n",
};
const DROP = { "db/migrate/2_step.rb": rails("remove_column :hats, :brim_size") };

const MODELS = `from django.db import models
class Job(models.Model):
    last_run = models.IntegerField()
    def reset(self):
        self.last_run = None
`;
const CRON = {
  "requirements.txt": "django\n",
  "jobs/models.py": MODELS,
  "jobs/migrations/0001_a.py": django('CreateModel(name="Job", fields=[("last_run", models.IntegerField())])'),
  "jobs/views.py": "from jobs.models import Job\ndef show(job: Job):\n    return job.last_run\n",
};
const RENAME = { "jobs/migrations/0002_b.py": django('RenameField("job", "last_run", "ran_at")') };

const SQL = {
  "package.json": '{"dependencies": {"knex": "3"}}',
  "migrations/1.sql": "CREATE TABLE pots (id int, lid text);\n",
  "store.py": 'db.execute("SELECT lid FROM pots")\n',
};

const RATES = [1, 2, 3, 4, 5, 6].map((n) => `export const rate${n} = ${n};\n`).join("");

/** [files, edits, the places to mend] */
const CASES = {
  "an untyped row, and not a word or a map that may outlive the column": [CLUB, DROP, ["lib/hat_tools.rb:2"]],
  "no untyped row, where the model still answers to the name": [
    CLUB,
    { ...DROP, "app/models/hat.rb": "class Hat < ApplicationRecord\n  delegate :brim_size, to: :brim\nend\n" },
    [],
  ],
  "a column at its own line in a long call": [
    { ...CLUB, "lib/hat_tools.rb": "Hat.create(\n  band_hue: 1,\n  brim_size: 2\n)\n" },
    DROP,
    ["lib/hat_tools.rb:3"],
  ],
  "a model that still maps the column": [CRON, RENAME, ["jobs/models.py:3"]],
  "the users of a renamed field that a method still assigns to": [
    CRON,
    { ...RENAME, "jobs/models.py": MODELS.replace("last_run", "ran_at") },
    ["jobs/models.py:5", "jobs/views.py:3"],
  ],
  "nothing, where the field is mapped to the new name": [
    { ...CRON, "jobs/tools.py": "def late(job):\n    return job.last_run\n" },
    { ...RENAME, "jobs/models.py": MODELS.replace("IntegerField()", 'IntegerField(db_column="ran_at")') },
    [],
  ],
  "a table that only the way back makes anew": [
    SQL,
    { "migrations/2.js": knex('knex.schema.dropTable("pots")', 'knex.schema.createTable("pots", () => {})') },
    ["store.py:1"],
  ],
  "a column that only a file of its own adds back": [
    SQL,
    {
      "migrations/2.up.sql": "ALTER TABLE pots DROP lid;\n",
      "migrations/2.down.sql": "ALTER TABLE pots ADD lid text;\n",
    },
    ["store.py:1"],
  ],
  "a table that is altered before it is dropped": [
    SQL,
    { "migrations/2.sql": "ALTER TABLE pots DROP id;\nDROP TABLE pots;\n" },
    ["store.py:1"],
  ],
  "nothing for a drop on the way back": [
    SQL,
    { "migrations/2.js": knex("makeAll(knex)", 'knex.schema.dropTable("pots")') },
    [],
  ],
  "the importer of a file that is moved and edited": [
    { "a/tax.ts": `${RATES}export const old = 1;\n`, "cart.ts": 'import { rate1 } from "./a/tax";\n' },
    { "a/tax.ts": null, "b/tax.ts": `${RATES}export const young = 1;\n` },
    ["cart.ts:1"],
  ],
  "nothing for a move that its users do not notice": [
    { "lib/a/rate.rb": "class Rate\nend\n", "lib/cart.rb": "Rate.new\n" },
    { "lib/a/rate.rb": null, "lib/b/rate.rb": "class Rate\nend\n" },
    [],
  ],
  "no call of a hook that may be absent": [
    {
      "routes.js": "export const routes = {\n  onResolve() {},\n  path: 1,\n};\n",
      "router.js": "export function go(route) {\n  route.onResolve?.();\n  route.onResolve();\n}\n",
    },
    { "routes.js": "export const routes = {\n  path: 1,\n};\n" },
    ["router.js:3"],
  ],
  "a deleted partial whose line calls something else too": [
    {
      ...CLUB,
      "app/helpers/hats_helper.rb": "module HatsHelper\n  def best_hat\n  end\nend\n",
      "app/views/hats/_row.html.erb": "<%= hat %>\n",
      "app/views/hats/index.html.erb": '<%= render partial: "hats/row", locals: { hat: best_hat() } %>\n',
    },
    { "app/views/hats/_row.html.erb": null },
    ["app/views/hats/index.html.erb:1"],
  ],
};

const placesIn = ({ stdout }) => JSON.parse(stdout).problems.map(({ at }) => at);

test.each(Object.entries(CASES))("check names %s, also in the text of a diff", async (_, [files, edits, broken]) => {
  const { home, roots } = await indexed({ app: files });
  const expected = broken.map((at) => `app/${at}`);
  writeFiles(roots.app, edits);
  expect(placesIn(await run(home, ["check", "app", "--json"]))).toEqual(expected);
  git(roots.app, "add", "-A");
  const input = `${git(roots.app, "diff", "--cached", "-M")}\n`;
  expect(placesIn(await run(home, ["check", "-", "--json"], { input }))).toEqual(expected);
  git(roots.app, "reset", "--hard");
  expect(placesIn(await run(home, ["check", "-", "--json"], { input }))).toEqual(expected);
});

const making = (path, text) => {
  const lines = text.trimEnd().split("\n");
  return `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1,${lines.length} @@\n${lines.map((line) => `+${line}\n`).join("")}`;
};

describe("the impact of a diff", () => {
  let ask;
  let home;
  beforeAll(async () => {
    ({ ask, home } = await indexed({
      club: { ...CLUB, ".gitignore": "local.sql\n", "db/local.sql": "-- kept to myself\n" },
      door: {
        "compose.yml": "services:\n  door:\n    environment:\n      DOOR_KEY: a\n      DOOR_HUE: red\n",
        "door.py": "def key(settings):\n    return settings.DOOR_KEY\n",
        "bell.ts": "export class Bell {\n  volume() {}\n}\n",
        "NOTES.md": "Bell\nvolume\n",
      },
    }));
  });
  const usesIn = ({ affected, possible }) =>
    [...affected, ...possible].flatMap(({ at, depth, via }) => (/^declare/.test(via) ? [] : `${at} ${depth} ${via}`));

  test("that drops two columns has all that each has by name", async () => {
    const diff = making("db/migrate/2_step.rb", rails("remove_columns :hats, :brim_size, :band_hue"));
    const byDiff = await ask("graph_impact", { diff });
    const byName = [
      ...usesIn(await ask("graph_impact", { target: "column:hats.brim_size" })),
      ...usesIn(await ask("graph_impact", { target: "column:hats.band_hue" })),
    ];
    expect(byName).toContain("club/lib/hat_tools.rb:2 1 writes column:hats.brim_size");
    expect(usesIn(byDiff).sort()).toEqual(byName.sort());
    expect(byDiff.mentions).toContainEqual({ path: "club/NOTES.md", lines: [1] });
    const { sections } = await ask("context_pack", { intent: "review", target: diff });
    expect(sections.find(({ title }) => title.startsWith("Callers that")).content).toContain("hat_form.rb");
  });

  test("that changes a variable has the readers that only the text tells", async () => {
    const diff = "--- a/compose.yml\n+++ b/compose.yml\n@@ -4,2 +4,1 @@\n-      DOOR_KEY: a\n       DOOR_HUE: red\n";
    expect(usesIn(await ask("graph_impact", { diff }))).toEqual(["door/door.py:2 1 reads env:DOOR_KEY"]);
  });

  test("that renames a class does not seek the members that it keeps", async () => {
    const diff =
      "--- a/bell.ts\n+++ b/bell.ts\n@@ -1,2 +1,2 @@\n-export class Bell {\n+export class Gong {\n   volume() {}\n";
    expect((await ask("graph_impact", { diff })).mentions).toEqual([{ path: "door/NOTES.md", lines: [1] }]);
  });

  test("that claims to make an ignored file reads nothing of that file", async () => {
    const diff = making("db/local.sql", "ALTER TABLE hats DROP brim_size;");
    const pack = await ask("context_pack", { intent: "review", target: diff });
    expect(pack.sections[0].content).toContain("club/lib/hat_tools.rb:2");
    expect(JSON.stringify(pack)).not.toContain("kept to myself");
    expect(pack.meta.notes ?? []).toEqual([]);
  });

  test("check says so when it cannot tell the repository of a new file", async () => {
    const input = making("elsewhere/2.sql", "DROP TABLE hats;");
    expect((await run(home, ["check", "-"], { input })).stderr).toContain("elsewhere/2.sql is in the diff, but not");
  });
});
