import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { beforeAll, expect, test, vi } from "vitest";
import { Database } from "../../src/base/sqlite.ts";
import { printed, RELEASES, unpack } from "../compatibility/release.ts";
import { call, loregate, run } from "../support/cli.ts";
import { describeWith } from "../support/optional.ts";
import { makeHome, tempFolder, writeFiles } from "../support/workspace.ts";
import { hasPostgres, postgres } from "./postgres.ts";

vi.stubEnv("MODELS_URL", "http://127.0.0.1:9");

/** Every row of every database and the text of every file. */
function contentOf(home) {
  const folder = path.join(home, "state");
  const names = readdirSync(folder, { recursive: true }).filter((name) => /\.(db|json)$/.test(name));
  const read = (file) => {
    if (file.endsWith(".json")) return readFileSync(file, "utf8");
    const db = new Database(file);
    const tables = db.column("SELECT name FROM sqlite_schema WHERE type = 'table'");
    const schema = db.column("SELECT sql FROM sqlite_schema ORDER BY name");
    return [db.column("PRAGMA user_version"), schema, tables.map((table) => db.all(`SELECT * FROM ${table}`))];
  };
  return Object.fromEntries(names.map((name) => [name, read(path.join(folder, name))]));
}

function setState(home, state) {
  const file = path.join(home, "loregate.yaml");
  writeFileSync(file, `${readFileSync(file, "utf8").replace(/^state:.*\n/m, "")}state: ${JSON.stringify(state)}\n`);
  return home;
}

const move = (home, to) => run(home, ["state", "move", "--to", to]);
const refusal = (pattern) => ({ status: 1, stderr: expect.stringMatching(pattern) });

describeWith("PostgreSQL", hasPostgres, "a home of the first release", () => {
  const { reports } = JSON.parse(readFileSync(path.join(RELEASES, "0.1.0/expected.json"), "utf8"));
  let home, state, original;
  beforeAll(async () => {
    state = await (await postgres()).newDatabase();
    home = setState(unpack("0.1.0", tempFolder()), { url: state.url });
    writeFiles(home, { "state/logins/notes.json": '{"refreshToken":"r"}', "state/logins/notes/bob.json": "{}" });
    original = contentOf(home);
  });

  test("is not moved while one of its files is damaged", async () => {
    const copy = tempFolder();
    cpSync(home, copy, { recursive: true });
    writeFiles(copy, { "state/tokens.db": "This is no database, though it is long enough to have a header." });
    expect(await move(copy, "postgres")).toMatchObject(refusal(/tokens.db is damaged/));
    expect(await (await postgres()).query(state.url, "SELECT FROM pg_namespace WHERE nspname = 'loregate'")).toEqual(
      [],
    );
  });

  test("is not replaced by an empty database", async () => {
    expect(await move(home, "embedded")).toMatchObject(refusal(/holds no state/));
    expect(contentOf(home)).toEqual(original);
  });

  test("is missed by `doctor` when the settings were switched without a move", async () => {
    const { stdout } = await run(setState(unpack("0.1.0", tempFolder()), state), ["doctor"]);
    expect(stdout).toMatch(/FAIL {2}state: .* is empty.*\n.*state move --to postgres/);
  });

  test("moves to PostgreSQL, and from there to another home, with every row as it was", async () => {
    expect(await move(home, "postgres")).toMatchObject({ status: 0, stdout: expect.stringContaining("state.backend") });
    expect(contentOf(home)).toEqual(original);
    const other = makeHome({ state });
    expect(await move(other, "embedded")).toMatchObject({ status: 0 });
    expect(contentOf(other)).toMatchObject(original);
    expect(await move(home, "postgres")).toMatchObject(refusal(/already holds a state/));
  });

  test("answers from PostgreSQL as it did", async () => {
    const replica = setState(unpack("0.1.0", tempFolder()), state);
    for (const name of Object.keys(original).filter((name) => name.endsWith(".db")))
      rmSync(path.join(replica, "state", name), { force: true });
    for (const command of ["token list", "registry diff notes", "registry history retired", "audit"]) {
      expect(await printed(replica, command)).toMatchObject(reports[command]);
    }
    await loregate(replica, "index");
    const { meta } = await call(replica, "wiki_get_module", { module_id: "shop/billing" });
    expect(meta.verification_tier).toBe("local");
  });

  test("comes back with what was done meanwhile, and keeps what the home held", async () => {
    await loregate(setState(home, state), "registry", "rollback", "retired");
    const { set_aside } = JSON.parse(await loregate(home, "state", "move", "--to", "embedded", "--json"));
    const log = await printed(setState(home, {}), "audit");
    expect(log).toMatchObject([...reports.audit, { tool: "registry rollback", server: "retired" }]);
    expect(await loregate(home, "mcp", "list", "retired")).toContain("archive");
    expect(existsSync(path.join(set_aside, "registry.db"))).toBe(true);
  });

  test("a wrong password or database, and a newer release's, are refused", async () => {
    const create = (changed) =>
      run(makeHome({ state: { ...state, ...changed } }), ["token", "create", "a", "--kind", "agent"]);
    const wrong = await create({ password: "not-the-password" });
    expect(wrong).toMatchObject(refusal(/refuses the sign-in[\s\S]*state.password/));
    expect(wrong.stderr).not.toMatch(/not-the-password|on-loopback/);
    expect(await create({ url: `${state.url}0` })).toMatchObject(refusal(/has no such database/));
    const { query } = await postgres();
    const before = await query(state.url, "UPDATE loregate.meta SET format = format + 1 RETURNING *");
    expect(await create({})).toMatchObject(refusal(/newer release of loregate[\s\S]*Upgrade/));
    expect(await query(state.url, "SELECT * FROM loregate.meta")).toEqual(before);
  });
});
