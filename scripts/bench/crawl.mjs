// `registry crawl` on generated definitions in twenty repositories: at first, unchanged, and after one edit.
// usage: node scripts/bench/crawl.mjs [--files 500] [--runs 3]
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { dump } from "js-yaml";
import { loregateCommand, median, printTable, scratchFolder, timeCommand } from "./support/measure.mjs";

const { values } = parseArgs({
  options: { files: { type: "string", default: "500" }, runs: { type: "string", default: "3" } },
});
const [FILES, REPOSITORIES, OPERATIONS, FIELDS] = [Number(values.files), 20, 10, 12];
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const WRITERS = {
  proto: (name, operations) => `syntax = "proto3";
package bench.${name};
import "google/protobuf/timestamp.proto";
${times(operations, (n) => `message M${n} { google.protobuf.Timestamp at = 99; ${times(FIELDS, (f) => `string field_${f} = ${f + 1};`).join(" ")} }`).join("\n")}
service ${name} {
${times(operations, (n) => `  // Does job ${n} of ${name}.\n  rpc Job${n}(M${n}) returns (M0);`).join("\n")}
}`,
  thrift: (name, operations) => `
${times(operations, (n) => `struct M${n} { ${times(FIELDS, (f) => `${f + 1}: string field${f}`).join(", ")} }`).join("\n")}
service ${name} {
${times(operations, (n) => `  /** Does job ${n} of ${name}. */\n  M0 job${n}(1: M${n} request)`).join("\n")}
}`,
  yaml(name, operations) {
    const schema = () => ({
      type: "object",
      properties: Object.fromEntries(times(FIELDS, (f) => [`field${f}`, { type: "string" }])),
    });
    const post = (n) => ({
      summary: `Does job ${n} of ${name}.`,
      requestBody: { content: { "application/json": { schema: schema() } } },
    });
    const paths = Object.fromEntries(times(operations, (n) => [`/${name}/job${n}`, { post: post(n) }]));
    return dump({ openapi: "3.0.3", info: { title: name }, paths });
  },
};

const folder = scratchFolder();
const repos = times(REPOSITORIES, (index) => path.join(folder, `repo${index}`));
function writeDefinition(index, operations) {
  const ending = Object.keys(WRITERS)[index % 3];
  writeFileSync(
    path.join(repos[index % REPOSITORIES], `s${index}.${ending}`),
    WRITERS[ending](`S${index}`, operations),
  );
}
for (const repo of repos) {
  mkdirSync(repo);
  execFileSync("git", ["init", "--quiet", repo]);
  writeFileSync(path.join(repo, "CODEOWNERS"), "* @team\n");
}
times(FILES, (index) => writeDefinition(index, OPERATIONS));

const runs = { first: [], unchanged: [], "after one edit": [], "--version, for scale": [] };
for (let run = 0; run < Number(values.runs); run++) {
  const home = scratchFolder();
  writeFileSync(path.join(home, "loregate.yaml"), dump({ repos }));
  const crawl = () => timeCommand(loregateCommand(home, "registry", "crawl"));
  writeDefinition(0, OPERATIONS);
  runs.first.push(await crawl());
  runs.unchanged.push(await crawl());
  writeDefinition(0, OPERATIONS + 1);
  runs["after one edit"].push(await crawl());
  runs["--version, for scale"].push(await timeCommand(loregateCommand(home, "--version")));

  const { command, args } = loregateCommand(home, "registry", "list", "--json");
  const { servers } = JSON.parse(execFileSync(command, args, { maxBuffer: Infinity }));
  const tools = servers.reduce((sum, server) => sum + server.tools, 0);
  if (servers.length !== FILES || tools !== FILES * OPERATIONS + 1)
    throw new Error(`Found ${servers.length} servers with ${tools} tools`);
}
printTable(
  [`${FILES} files of ${OPERATIONS} operations`, "whole process, s", "peak MB"],
  Object.entries(runs).map(([name, all]) => [
    name,
    (median(all.map(({ ms }) => ms)) / 1000).toFixed(2),
    median(all.map(({ peakMb }) => peakMb)).toFixed(0),
  ]),
);
