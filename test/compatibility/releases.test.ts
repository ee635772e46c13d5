import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { startApi } from "../../scripts/stress/support/workspace.mjs";
import { VERSION } from "../../src/base/installation.ts";
import { Database } from "../../src/base/sqlite.ts";
import { call, loregate, run } from "../support/cli.ts";
import { agreeable, startModels } from "../support/model-stand-in.mjs";
import { bearer, request, serve } from "../support/serving.ts";
import { tempFolder, writeFiles } from "../support/workspace.ts";
import { KEEP_THE_LOG, printed, RELEASES, unpack } from "./release.ts";
import { surfaceOf } from "./surface.ts";

const models = await startModels(agreeable);
vi.stubEnv("MODELS_URL", models.url);
beforeAll(() => () => models.close());

/** SQLite's own files beside a database come and go with a reader. */
function filesIn(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => !/-(wal|shm)$/.test(name));
  const files = names.filter((name) => statSync(path.join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(path.join(folder, name), "latin1")]));
}

test("this version has a record (scripts/record-release.mjs makes it)", () => {
  expect(readdirSync(RELEASES)).toContain(VERSION);
});

describe.each(readdirSync(RELEASES))("release %s", (version) => {
  const recorded = (name) => readFileSync(path.join(RELEASES, version, name), "utf8");
  const { token, reports } = JSON.parse(recorded("expected.json"));
  const home = unpack(version, tempFolder());
  beforeAll(async () => void (await loregate(home, "index")));

  test("every tool, answer field, command, flag, route, setting and error code is still there", async () => {
    const now = new Set(await surfaceOf(home));
    const promised = recorded("surface.txt").trimEnd().split("\n");
    expect(promised.filter((line) => !now.has(line))).toEqual([]);
  });

  test.each(Object.keys(reports))("`%s` prints what it did", async (command) => {
    expect(await printed(home, command)).toMatchObject(reports[command]);
  });

  test("pages keep their verdicts, and no model is asked again", async () => {
    await loregate(home, "wiki", "write");
    await loregate(home, "wiki", "verify");
    expect(models.calls).toEqual([]);
    const pages = { "shop/billing": "The code defines `refund`.", "shop/money": "A person added that" };
    for (const [module_id, text] of Object.entries(pages)) {
      expect(await call(home, "wiki_get_module", { module_id })).toMatchObject({
        content: expect.stringContaining(text),
        meta: { verification_tier: "local" },
      });
    }
  });

  test.each([
    "loregate.yaml",
    "wiki-output/private/shop/money/index.md",
    "wiki-output/private/shop/money/001-cents.md",
  ])("%s is as its author left it", (name) =>
    expect(readFileSync(path.join(home, name), "utf8").replace(KEEP_THE_LOG, "")).toBe(recorded(`home/${name}`)),
  );

  test("a token calls an approved tool, and old versions can be restored", async () => {
    await loregate(home, "registry", "edit", "notes", "--base-url", await startApi());
    const { url } = await serve(home);
    const headers = { ...bearer(token.join("")), "content-type": "application/json" };
    const body = '{"arguments":{"note":"again"}}';
    expect((await request(`${url}/api/tools/notes/echo`, { method: "POST", headers, body })).text).toContain("again");
    await loregate(home, "registry", "rollback", "retired");
    expect(await loregate(home, "mcp", "list", "retired")).toContain("archive");
  });
});

describe("a home from a newer release is refused untouched", () => {
  async function expectRefusal(home, command) {
    const before = filesIn(home);
    const { status, stderr } = await run(home, command.split(" "));
    expect([status, stderr]).toEqual([1, expect.stringMatching(/newer release of loregate[\s\S]*Upgrade loregate/)]);
    expect(filesIn(home)).toEqual(before);
  }

  test.each(["index .", "stdio", "serve --port 0", "doctor", "wiki write", "registry list", "token revoke bot"])(
    "by `%s`",
    (command) => expectRefusal(writeFiles(unpack(VERSION, tempFolder()), { "state/format": "999\n" }), command),
  );

  test("when this release cannot even read its format", () =>
    expectRefusal(writeFiles(unpack(VERSION, tempFolder()), { "state/format": '{"state": 2}\n' }), "index"));

  test("when only one of its databases is newer", async () => {
    const home = unpack(VERSION, tempFolder());
    const db = new Database(path.join(home, "state/tokens.db"));
    db.exec("PRAGMA user_version = 99; PRAGMA wal_checkpoint(TRUNCATE)");
    db.close();
    await expectRefusal(home, "token create new --kind agent");
  });
});
