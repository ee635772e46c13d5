// Measures `loregate check` on real history, up to the commits of the sets.
//   npx tsx scripts/bench/check.mjs --repos DIR [--only NAME,…] [--commits HASH,…] [--merged 35] [--withheld 16] [--skip 0] [--misses]
// It runs in one process, since starting two for each commit would take most of the time. `check-time.mjs` times the command.
// Merged commits are taken to be whole, so every alarm counts as false. For the other figure, commits are chosen by their
// text alone: one file loses a definition or changes its number of parameters, and another file's uses change with it.
// That other file is then put back as it was.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { openHome } from "../../src/base/home.ts";
import { noProgress } from "../../src/base/progress.ts";
import { loadSettings } from "../../src/base/settings/load.ts";
import { checkChange } from "../../src/check/check.ts";
import { readIndex } from "../../src/indexer/reader.ts";
import { hasTables, openForWriting } from "../../src/indexer/update/index-file.ts";
import { publish } from "../../src/indexer/update/publish.ts";
import { scanRoot } from "../../src/indexer/update/scan.ts";
import { freshHome } from "../eval/ask.mjs";
import { emptyCheckout, git, moveTo } from "../eval/checkouts.mjs";

const text = (fallback) => ({ type: "string", default: fallback });
const { values } = parseArgs({
  options: {
    repos: text(),
    only: text(),
    commits: text(),
    merged: text("35"),
    withheld: text("16"),
    skip: text("0"),
    misses: { type: "boolean" },
  },
});
const reposOf = (set) =>
  JSON.parse(fs.readFileSync(new URL(`../eval/sets/${set}.json`, import.meta.url), "utf8")).repos;
const LIBRARIES = ["flask", "gson"];
const repos = [...reposOf("wiring"), ...reposOf("search").filter(({ name }) => LIBRARIES.includes(name))];
const bench = { repos: values.repos, folder: fs.mkdtempSync(path.join(os.tmpdir(), "loregate-check-")) };
bench.config = path.join(bench.folder, "loregate.yaml");
fs.writeFileSync(bench.config, "embedder: { provider: none }\n");

const SOURCE_FILES = "py js ts tsx vue go java kt cs rb erb php rs".split(" ").map((end) => `*.${end}`);
const NOT_GENERATED = [":!*.pb.go", ":!*_pb2*.py"];
const SEARCHED_COMMITS = 1500;
const MAX_FILES = 40;
const isTest = ({ name }) => /test|spec/i.test(name);
const DEFINES = [
  /^\s*(?:(?:export|default|async|pub|public|private|protected|static|abstract|final)\s+)*(?:def(?: self\.)?|function|func(?: \([^)]*\))?|fn|fun|class|interface) ?(\w+[?!]?)(?:\((.*?)\))?/,
  /^export const (\w+) = (?:async )?(?:\((.*?)\))?/,
  /^\s*(?:public|private|protected) [\w<>[\], .?]+ (\w+)\((.*)\)[\w ,]*\{$/,
];

/** The names that these lines define, each with its number of required parameters where the line shows it. */
function definedIn(lines, isRuby) {
  const found = lines.flatMap(
    (line) =>
      DEFINES.map((form) => form.exec(line))
        .find(Boolean)
        ?.slice(1)
        .join("\0") ?? [],
  );
  return new Map(
    found.map((entry) => {
      const [name, parameters] = entry.split("\0");
      const required = parameters
        .replace(/<.*?>|\[.*?\]|\{.*?\}/g, "")
        .split(",")
        .filter((one) => one.trim() && !/[=?*]|\.\.\./.test(one) && !(isRuby && /: \S/.test(one)));
      return [name, parameters ? required.length : undefined];
    }),
  );
}

/** A file of this commit that follows a change of a definition in another. */
function dependentIn(folder, commit) {
  const parts = git(
    folder,
    "diff",
    "--no-renames",
    "--unified=0",
    `${commit}^`,
    commit,
    "--",
    ...SOURCE_FILES,
    ...NOT_GENERATED,
  )
    .split(/^diff --git a\//m)
    .slice(1);
  const files = parts.map((part) => {
    const side = (sign) =>
      part
        .split("\n")
        .filter((line) => line[0] === sign && line[1] !== sign)
        .map((line) => line.slice(1));
    return {
      name: part.split(" ", 1)[0],
      removed: side("-"),
      added: side("+"),
      isEdited: !/^(new|deleted) file/m.test(part),
    };
  });
  if (files.length > MAX_FILES) return undefined;
  const addedAnywhere = definedIn(files.flatMap(({ added }) => added));
  for (const definer of files) {
    const isRuby = definer.name.endsWith(".rb");
    const now = definedIn(definer.added, isRuby);
    for (const [name, count] of definedIn(definer.removed, isRuby)) {
      const isGone = !addedAnywhere.has(name);
      const isReshaped = count !== undefined && now.get(name) > count;
      if (name.length < 4 || !(isGone || isReshaped)) continue;
      const use = new RegExp(
        `^(?!\\s*(#|//|/?\\*))[^"']*(?<![\\w$])${name.replace("?", "\\?")}${isGone ? "(?![\\w:])" : "\\("}`,
      );
      const uses = (lines) => lines.some((line) => use.test(line));
      const user = files.find(
        (file) =>
          file !== definer &&
          file.isEdited &&
          uses(file.removed) &&
          uses(file.added) !== isGone &&
          !definedIn(file.removed).has(name),
      );
      // A namesake in the same file, or a test's own class, says nothing about the other file.
      const stays = () =>
        isGone && definer.isEdited && definedIn(git(folder, "show", `${commit}:${definer.name}`).split("\n")).has(name);
      if (user && (isTest(user) || !isTest(definer)) && !stays()) return { commit, withheld: user.name, name };
    }
  }
}

/** An update without the wiki, which `check` does not read. */
async function updateGraph(home, root) {
  const db = openForWriting(home);
  const context = { home, settings: loadSettings(home), db: hasTables(db) ? db : undefined, indexed: [root.root] };
  await publish(db, { scans: [await scanRoot(context, root, {})], dropped: [], rebuild: false }, noProgress);
  db.close();
}

async function measure(repo) {
  const folder = emptyCheckout(bench, repo.name, repo);
  const history = (...args) =>
    git(folder, "rev-list", "--first-parent", "--min-parents=1", `--skip=${values.skip}`, repo.commit, ...args).split(
      "\n",
    );
  const withSource = ["--", ...SOURCE_FILES, "*.proto", "*.sql"];
  const cases = history("-n", values.merged, ...withSource)
    .filter(Boolean)
    .map((commit) => ({ commit }));
  const withheld = [];
  for (const commit of history("-n", String(SEARCHED_COMMITS), ...withSource)) {
    if (withheld.length >= Number(values.withheld)) break;
    withheld.push(...[dependentIn(folder, commit) ?? []].flat());
  }

  const home = openHome(freshHome(bench, repo.name).home);
  const row = { repository: repo.name, merged: 0, alarms: 0, withheld: 0, named: 0 };
  const isChosen = ({ commit }) => values.commits?.split(",").some((start) => commit.startsWith(start)) ?? true;
  // The oldest first, so that the index has seen most files as they were.
  for (const { commit, withheld: file, name } of [...cases, ...withheld].filter(isChosen).reverse()) {
    moveTo(bench, folder, commit);
    if (file) git(folder, "checkout", `${commit}^`, "--", file);
    await updateGraph(home, { name: repo.name, root: folder, kind: "repository" });
    const problems = await readIndex(home, (reading) => checkChange(reading, `${repo.name}@${commit}^`)).catch(
      (error) => {
        // A mirror may lack its largest files, and then git cannot show the commit.
        if (!/unable to read/.test(error.message)) throw error;
      },
    );
    if (!problems) continue;
    row[file ? "withheld" : "merged"]++;
    const isNamed = problems.some(({ at }) => at.startsWith(`${repo.name}/${file}:`));
    if (file) row.named += Number(isNamed);
    else row.alarms += Number(problems.length > 0);
    if (!values.misses) continue;
    if (file && !isNamed) console.log(`missed ${repo.name} ${commit.slice(0, 10)} ${name} in ${file}`);
    for (const { at, message, cause } of file ? [] : problems.slice(0, 3))
      console.log(`alarm ${commit.slice(0, 10)} ${at}: ${message} (${cause})`);
  }
  if (values.misses) console.log(JSON.stringify(row));
  return row;
}

try {
  const rows = [];
  for (const repo of repos.filter(({ name }) => values.only?.split(",").includes(name) ?? true))
    rows.push(await measure(repo));
  const total = (key) => [key, rows.reduce((sum, row) => sum + row[key], 0)];
  console.table([
    ...rows,
    { repository: "all", ...Object.fromEntries(["merged", "alarms", "withheld", "named"].map(total)) },
  ]);
} finally {
  fs.rmSync(bench.folder, { recursive: true, force: true });
}
