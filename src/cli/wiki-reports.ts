import { counted } from "../base/words.ts";
import { TIERS } from "../graph/provenance.ts";
import type { Failure } from "../wiki/run.ts";
import type { VerifyReport } from "../wiki/verifying/report.ts";
import type { PageReport, WriteReport } from "../wiki/writing/write.ts";
import { table } from "./output.ts";

const MAX_NAMED = 5;

export function renderWritten({ writer, pages }: WriteReport, isDryRun = false): string {
  const having = (...outcomes: PageReport["outcome"][]) => pages.filter(({ outcome }) => outcomes.includes(outcome));
  const worked = having("due", "written", "empty");
  const tokens = counted(
    worked.reduce((sum, page) => sum + (page.tokens ?? 0), 0),
    "token",
  );
  const rows = isDryRun
    ? [
        ["PAGE", "TOKENS", "LEAVES THIS MACHINE"],
        ...worked.map((page) => [page.module, page.tokens ?? 0, writer.leaves_machine ? "yes" : "no"]),
      ]
    : [
        ["PAGE", "CLAIMS", "DROPPED"],
        ...worked.map((page) => [page.module, page.claims ?? 0, page.dropped?.length ?? 0]),
      ];
  const by = `${writer.model} (${writer.provider})`;
  const done = isDryRun
    ? `${counted(worked.length, "page")} would be written by ${by}, from ${tokens} of prompts`
    : `${counted(having("written").length, "page")} written by ${by}`;
  return [
    ...(worked.length > 0 ? [table(rows)] : []),
    `${done}; ${having("current").length} up to date; ${having("edited").length} left to their authors.`,
    ...(having("empty").length > 0
      ? ["A page with no claim left keeps its old text. --json lists what was dropped, and why."]
      : []),
  ].join("\n");
}

export function renderVerified({ pages, noted, claims, problems, corrections, notes }: VerifyReport): string {
  const total = TIERS.reduce((sum, tier) => sum + claims[tier], 0);
  return [
    ...corrections.map(({ module, text, reason, replacement }) =>
      [
        `${module}: ${replacement ? "rewritten" : "removed"}: ${text}`,
        `  ${reason}`,
        ...(replacement ? [`  now: ${replacement}`] : []),
      ].join("\n"),
    ),
    ...problems.map(({ at, state, text, reason, lines }) =>
      [
        `${at}: ${state}: ${text}`,
        ...[reason, lines.join(", ")].flatMap((detail) => (detail ? `  ${detail}` : [])),
      ].join("\n"),
    ),
    ...notes,
    `${counted(total, "claim")} on ${counted(pages, "page")}${noted > 0 ? ` and in ${counted(noted, "note")}` : ""}: ${TIERS.toReversed()
      .map((tier) => `${claims[tier]} ${tier}`)
      .join(", ")}.`,
  ].join("\n");
}

export function renderFailures(failures: readonly Failure[]): string {
  const named = (modules: readonly string[]) =>
    modules.slice(0, MAX_NAMED).join(", ") +
    (modules.length > MAX_NAMED ? ` and ${modules.length - MAX_NAMED} more` : "");
  return failures.map(({ modules, message, hint }) => `error: ${named(modules)}: ${message}\n${hint}`).join("\n");
}
