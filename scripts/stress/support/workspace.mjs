// The repository, the home and the API that the stress scripts work on.
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";

/** Numbers from 0 up to 1 that follow from the seed. */
export function randomFrom(seed) {
  let count = 0;
  const random = () => hash("sha256", `${seed} ${count++}`, "buffer").readUInt32BE() / 2 ** 32;
  return Object.assign(random, { pick: (items) => items[Math.floor(random() * items.length)] });
}

/** As an editor saves: under another name first. */
export function save(folder, name, content) {
  const file = path.join(folder, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(`${file}~`, content);
  renameSync(`${file}~`, file);
  return file;
}

export const SETTINGS_COMMENT = "# A person wrote this line.";

export function saveSettings(home, settings) {
  const lines = Object.entries({ embedder: { provider: "none" }, ...settings }).map(
    ([key, value]) => `${key}: ${JSON.stringify(value)}\n`,
  );
  save(home, "loregate.yaml", `${SETTINGS_COMMENT}\n${lines.join("")}`);
  return home;
}

const FILES_PER_FOLDER = 10;
const STEPS = 6;

/** A git repository of Python and TypeScript in which all code leads to `settle`, which no edit touches. */
export class Project {
  #edits = 0;

  constructor(root, folders) {
    this.root = root;
    this.files = Array.from({ length: folders * FILES_PER_FOLDER }, (_, number) => {
      const folder = Math.floor(number / FILES_PER_FOLDER);
      return `part${folder}/unit${number}.${folder % 2 ? "ts" : "py"}`;
    });
    save(root, ".gitignore", "*~\n");
    save(root, "core/money.py", 'def settle(amount):\n    """Settles a payment."""\n    return amount\n');
    save(root, "core/rates.ts", "export function convert(amount: number) {\n  return amount;\n}\n");
    for (const file of this.files) this.rewrite(file);
    this.#git("init", "--quiet", "--initial-branch=main");
    this.commit();
  }

  /** Gives the name of a function that was not there before. */
  rewrite(file, root = this.root) {
    const fresh = `edit_${this.#edits++}`;
    const names = [...Array.from({ length: STEPS }, (_, step) => `${path.parse(file).name}_step${step}`), fresh];
    const [head, first, define] = file.endsWith(".py")
      ? ["from core.money import settle", "settle", (name, next) => `def ${name}(amount):\n    return ${next}(amount)`]
      : [
          'import { convert } from "../core/rates";',
          "convert",
          (name, next) => `export function ${name}(amount: number): number {\n  return ${next}(amount);\n}`,
        ];
    const functions = names.map((name, index) => define(name, names[index - 1] ?? first));
    save(root, file, `${[head, ...functions].join("\n\n")}\n`);
    return fresh;
  }

  /** Mostly a save; now and then a file or a folder goes, to come back with a later save, or all is committed. */
  change(random) {
    const [file, chance] = [random.pick(this.files), random()];
    if (chance < 0.07) this.commit();
    else if (chance < 0.12) rmSync(path.join(this.root, file), { force: true });
    else if (chance < 0.15) {
      const folder = path.dirname(file);
      rmSync(path.join(this.root, folder), { recursive: true, force: true });
      for (const other of this.files) if (path.dirname(other) === folder) this.rewrite(other);
    } else this.rewrite(file);
  }

  /** A linked worktree at the last commit. */
  worktree(root) {
    this.#git("worktree", "add", "--quiet", "--detach", root);
    return {
      root,
      rewrite: (file) => this.rewrite(file, root),
      remove: () => this.#git("worktree", "remove", "--force", root),
    };
  }

  commit() {
    this.#git("add", "--all");
    this.#git("commit", "--quiet", "--allow-empty", "--message", "Change");
  }

  #git(...args) {
    const settings = ["user.name=stress", "user.email=stress@example.org", "commit.gpgsign=false", "gc.auto=0"];
    execFileSync("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], { cwd: this.root });
  }
}

/** An OpenAPI description with a GET for each name, all of which take `note`. */
export function describeApi(names, summary = "Echoes a note") {
  const parameters = [{ name: "note", in: "query", schema: { type: "string" } }];
  const paths = names.map((name) => [`/${name}`, { get: { operationId: name, summary, parameters } }]);
  return JSON.stringify({ openapi: "3.0.3", info: { title: "Notes", version: "1" }, paths: Object.fromEntries(paths) });
}

/** An API on loopback that answers with the JSON text that `answer` gives for an operation's name and the note. */
export async function startApi(answer = (_, note) => JSON.stringify({ note })) {
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
    const body = await answer(pathname.slice(1), searchParams.get("note"));
    response.writeHead(200, { "content-type": "application/json" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}
