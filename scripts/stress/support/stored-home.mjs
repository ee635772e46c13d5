// A home with some of everything that a user stores, and the check that none of it is lost.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { load as loadYaml } from "js-yaml";
import Database from "libsql";
import { agreeable, startModels } from "../../../test/support/model-stand-in.mjs";
import { scratchFolder } from "../../bench/support/measure.mjs";
import { loregate } from "./command.mjs";
import { fault } from "./faults.mjs";
import { describeApi, SETTINGS_COMMENT, save, saveSettings, startApi } from "./workspace.mjs";

const OPERATIONS = Array.from({ length: 200 }, (_, number) => `get${number}`);
const NEWEST_VERSIONS = `SELECT server, version, state FROM versions AS one
  WHERE state NOT NULL AND version = (SELECT max(version) FROM versions WHERE server = one.server) ORDER BY 1`;

export class StoredHome {
  /** As of the last check: the rows of state/, the notes, and the pages that a model wrote. */
  kept = new Set();
  servers = [];
  repos = [];
  #scratch = scratchFolder();
  #personal = {};
  #takes = 0;

  static async make(folder, project) {
    const [{ url }, api] = [await startModels(agreeable), await startApi()];
    saveSettings(folder, { repos: [project.root], writer: { url }, verifiers: { local: { url } } });
    const home = Object.assign(new StoredHome(), { folder, api, wiki: path.join(folder, "wiki-output/private") });
    await loregate(folder, "wiki", "write");
    await loregate(folder, "wiki", "verify");
    await loregate(folder, ...home.addApi("notes"));
    await loregate(folder, "registry", "enable", "notes", "--all");
    await loregate(folder, "token", "create", "kept", "--kind", "agent");
    home.#personal = {
      "shop/core/index.md": `${home.#page("shop/core/index.md")}\nA person added this.\n`,
      "shop/core/001-cents.md": "# Count in cents\n\nStatus: accepted\n",
    };
    for (const [name, text] of Object.entries(home.#personal)) save(home.wiki, name, text);
    home.check("the start");
    return home;
  }

  /** A text that no earlier call gave. */
  newText() {
    return `take-${this.#takes++}`;
  }

  /** Writes a server's description anew, with every tool changed. */
  describe(name) {
    return save(this.#scratch, `${name}.json`, describeApi(OPERATIONS, this.newText()));
  }

  addApi(name) {
    return ["registry", "add", name, "--openapi", this.describe(name), "--base-url", this.api];
  }

  check(when) {
    try {
      const before = this.kept;
      this.kept = new Set([...this.#rows(), ...this.#notes(), ...this.#writtenPages()]);
      assert.deepEqual(
        [...before].filter((item) => !this.kept.has(item)),
        [],
      );
      const settings = readFileSync(path.join(this.folder, "loregate.yaml"), "utf8");
      assert(settings.includes(SETTINGS_COMMENT) && loadYaml(settings).verifiers, "the settings are not whole");
      this.repos = loadYaml(settings).repos;
      for (const [name, text] of Object.entries(this.#personal)) assert.equal(this.#page(name), text);
    } catch (error) {
      fault(`after ${when}`, error);
    }
  }

  #page(name) {
    return readFileSync(path.join(this.wiki, name), "utf8");
  }

  #notes() {
    const names = readdirSync(this.wiki, { recursive: true }).filter((name) => /_notes\/\w+\.md$/.test(name));
    return names.map((name) => {
      const [, text] = /^---\n.*\n---\n\s*(\S.*)\n$/s.exec(this.#page(name)) ?? assert.fail(`${name} is not whole`);
      return `${name} ${text}`;
    });
  }

  #writtenPages() {
    const pages = readdirSync(this.wiki, { recursive: true }).filter((name) => name.endsWith("index.md"));
    return pages.filter((name) => /^written_by:/m.test(this.#page(name)));
  }

  /** It reads a copy, so that any recovery is left to the next command. */
  #rows() {
    const copy = path.join(this.#scratch, "copy");
    rmSync(copy, { recursive: true, force: true });
    cpSync(path.join(this.folder, "state"), copy, { recursive: true });
    const rows = (file, sql) => {
      const db = new Database(path.join(copy, file));
      const found = db.prepare(sql).raw().all();
      db.close();
      return found.map((row) => row.join(" "));
    };
    for (const file of readdirSync(copy).filter((name) => name.endsWith(".db"))) {
      assert.deepEqual(rows(file, "PRAGMA integrity_check"), ["ok"], `${file} is damaged`);
    }
    const servers = rows("registry.db", "SELECT name, version, state FROM servers ORDER BY 1");
    assert.deepEqual(servers, rows("registry.db", NEWEST_VERSIONS), "a server differs from its newest version");
    this.servers = servers.map((row) => row.split(" ", 1)[0]);
    return [
      ...rows("tokens.db", "SELECT 'token', * FROM tokens"),
      ...rows("registry.db", "SELECT 'version', * FROM versions"),
      ...rows("registry.db", "SELECT 'definition', * FROM definitions"),
      ...rows("claims.db", "SELECT 'verdict', * FROM verdicts"),
    ];
  }
}
