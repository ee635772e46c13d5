import type { Command } from "commander";
import type { FileNote } from "../../graph/figures.ts";
import { type IndexStatus, indexStatus } from "../../indexer/health/status.ts";
import { readIndex } from "../../indexer/reader.ts";
import { homeOf } from "../home-option.ts";
import { JSON_FLAG, printReport, table } from "../output.ts";

const FILES_SHOWN = 10;

export default function status(command: Command): void {
  command
    .description("show what is indexed, how fresh it is, and what was skipped and why")
    .option("--all", "list every skipped file")
    .option(...JSON_FLAG)
    .action(async (options: { all?: boolean; json?: boolean }) => {
      const home = homeOf(command);
      const report = await readIndex(home, async (reading) => ({
        home: home.root,
        ...(await indexStatus(reading, { compare: true })),
      }));
      printReport(report, options, () => render(report, options.all ? Infinity : FILES_SHOWN));
    });
}

function render(report: IndexStatus & { home: string }, most: number): string {
  const { repos, progress } = report;
  const rows = repos.map(({ name, state, commit, dirty, files, symbols, edges, checked }) => [
    name,
    state,
    commit ? `${commit}${dirty ? "+dirty" : ""}` : "worktree",
    files,
    symbols,
    edges,
    checked ? new Date(checked).toLocaleString("sv") : "never",
  ]);
  const step = progress ? ` (${progress.step} ${progress.done}/${progress.total})` : "";
  return [
    `Home:  ${report.home}\nIndex: ${report.index}${step}`,
    repos.length > 0 && table([["REPOSITORY", "STATE", "COMMIT", "FILES", "SYMBOLS", "EDGES", "CHECKED"], ...rows]),
    repos.some(({ state }) => state === "behind") &&
      "Files have changed since. `loregate index` or a running server catches up.",
    ...repos.map(({ name, problem }) => problem && `${name}: ${problem}`),
    unparsedLines(report),
    claimsLine(report),
    ...byReason(report.skipped).map(([reason, files]) => fileList(`Skipped, ${reason}`, files, most)),
    fileList(
      "Read only in part",
      report.problems.map(({ path, reason }) => `${path}: ${reason}`),
      most,
    ),
    report.notes.join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function unparsedLines({ repos }: IndexStatus): string {
  const lines = repos.flatMap(({ name, unparsed }) => {
    const counts = Object.entries(unparsed).map(([language, files]) => `${files} ${language}`);
    return counts.length > 0 ? `${name}: ${counts.join(", ")}` : [];
  });
  return lines.length > 0
    ? ["Source files that are not parsed, so their uses show only as mentions:", ...lines].join("\n  ")
    : "";
}

function claimsLine({ claims: { pages, tiers, lapsed, contradicted } }: IndexStatus): string {
  if (pages === 0) return "";
  const byTier = Object.entries(tiers).map(([tier, count]) => `${tier} ${count}`);
  return `Claims on ${pages} written pages: ${byTier.join(", ")} (${lapsed} lapsed, ${contradicted} contradicted)`;
}

function byReason(notes: readonly FileNote[]): [string, string[]][] {
  const reasons = [...new Set(notes.map(({ reason }) => reason))];
  return reasons.map((reason) => [reason, notes.filter((note) => note.reason === reason).map(({ path }) => path)]);
}

function fileList(title: string, lines: readonly string[], most: number): string {
  if (lines.length === 0) return "";
  const rest = lines.length > most ? [`and ${lines.length - most} more (--all lists them)`] : [];
  return [`${title} (${lines.length}):`, ...lines.slice(0, most), ...rest].join("\n  ");
}
