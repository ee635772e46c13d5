import { type Command, InvalidArgumentError } from "commander";
import { structuredPatch } from "diff";
import { counted } from "../../base/words.ts";
import type { RegistryChange } from "../../gateway/registry/state.ts";
import type { FieldChange, PendingChange, Review } from "../../gateway/registry/views.ts";
import { printReport, table } from "../output.ts";
import { perform, subcommand } from "./perform.ts";

const MOST_EDITS = 2000;

type Options = { json?: boolean; id?: string; all?: boolean; dryRun?: boolean; yes?: boolean };

const DONE: Record<RegistryChange["action"], string> = {
  add: "added",
  read: "read",
  enable: "enabled",
  disable: "disabled",
  edit: "edited",
  approve: "approved",
  reject: "rejected",
  reopen: "reopened",
  apply: "applied",
  rollback: "rolled back",
  remove: "removed",
};
const HEADINGS: Record<PendingChange["kind"], string> = {
  source: "the server's source changed",
  server: "what the server says of itself changed",
  changed: "changed",
  removed: "removed",
  description: "a new description is proposed",
};

function renderChange({ server, version, action, summary }: RegistryChange): string {
  return `${server}, version ${version}: ${DONE[action]} ${summary}.`;
}

export function printChange(report: { change: RegistryChange | null }, options: Options, otherwise = ""): void {
  printReport(report, options, ({ change }) => (change ? renderChange(change) : `Nothing changed. ${otherwise}`));
}

export function reviewCommands(registry: Command): void {
  const about = (name: string, description: string) =>
    subcommand(registry, name, description).argument("<name>", "the server");

  about("diff", "show the changes that wait for review").action(
    async (name: string, options: Options, command: Command) =>
      printReport(await perform(command, "diff", { name }), options, renderReview),
  );

  const verdicts = {
    approve: "serve the pending changes",
    reject: "turn down the pending changes; they are not put up again",
    reopen: "take a rejection back, so that the change is pending again",
  };
  for (const verdict of ["approve", "reject", "reopen"] as const) {
    const otherwise =
      verdict === "reopen"
        ? "No such change was rejected."
        : "No such change is pending. `registry reopen` takes a rejection back.";
    const decide = about(verdict, verdicts[verdict])
      .argument("[tool...]", "only the changes to these tools")
      .action(async (name: string, tools: string[], options: Options, command: Command) =>
        printChange(await perform(command, "decide", { name, verdict, tools, seen: options.id }), options, otherwise),
      );
    if (verdict !== "reopen")
      decide.option("--id <id>", "the id that `diff` printed: refuses if the changes are no longer those");
  }

  about("history", "list a server's versions, newest first")
    .option("--all", "also those of earlier servers of this name")
    .action(async (name: string, options: Options, command: Command) =>
      printReport(await perform(command, "history", { name, all: options.all }), options, ({ versions }) =>
        table([
          ["VERSION", "TIME", "BY", "CHANGE"],
          ...versions.map(({ version, time, by, action, summary }) => [
            version,
            time,
            by,
            `${DONE[action]} ${summary}`,
          ]),
        ]),
      ),
    );

  about("rollback", "restore a version, as a new one")
    .argument("[version]", "a number from `history` (default: the last that differs)", versionNumber)
    .option("--dry-run", "only print what would change")
    .option("--yes", "also if it enables a tool, or restores an owner, an address or a credential")
    .action(async (name: string, version: number | undefined, options: Options, command: Command) => {
      const report = await perform(command, "rollback", { name, version, dryRun: options.dryRun, yes: options.yes });
      printReport(report, options, ({ change, restores, effects, needs_yes }) =>
        [
          change ? renderChange(change) : `Nothing was changed. Restoring version ${restores} of ${name}:`,
          ...effects.map(({ text, widens }) => `  ${text}${widens ? " (widens access)" : ""}`),
          ...(effects.length === 0 ? ["  changes nothing that is served"] : []),
          ...(needs_yes && !change ? ["It needs --yes."] : []),
        ].join("\n"),
      );
    });
}

function versionNumber(text: string): number {
  if (!/^v?\d{1,9}$/.test(text)) throw new InvalidArgumentError("Expected a version's number.");
  return Number(text.replace("v", ""));
}

function renderReview({ server, id, changes, rejected }: Review): string {
  const subjects = rejected.map(({ kind, tool }) => tool ?? `the ${kind}`).join(", ");
  const earlier =
    subjects && `\nRejected earlier: ${subjects}. \`loregate registry reopen ${server}\` puts that up again.`;
  if (changes.length === 0) return `${server} has no pending changes.${earlier}`;
  const sections = changes.map(({ kind, tool, fields }) =>
    [`${tool ? `${tool}: ` : ""}${HEADINGS[kind]}`, ...fields.flatMap(renderField)].join("\n"),
  );
  const next = `${counted(changes.length, "change")}. Decide with \`loregate registry approve ${server} --id ${id}\`, or \`reject\`.`;
  return withHiddenShown([...sections, next + earlier].join("\n\n"));
}

/** Characters that show as nothing can carry instructions to a model. */
export function withHiddenShown(text: string): string {
  return text.replace(
    /[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  );
}

export function renderField({ field, before, after, hidden_by }: FieldChange): string[] {
  const ended = (text: string) => text && `${text}\n`;
  const hunks = structuredPatch("", "", ended(before), ended(after), "", "", {
    context: 3,
    maxEditLength: MOST_EDITS,
  })?.hunks;
  const whole = (sign: string, text: string) => text.split("\n").map((line) => sign + line);
  const lines = hunks?.flatMap((hunk, index) => (index > 0 ? [" …", ...hunk.lines] : hunk.lines)) ?? [
    ...whole("-", before),
    ...whole("+", after),
  ];
  const shown = before === after ? [" (a hidden value changed)"] : lines;
  return [
    `  ${field}`,
    ...shown.map((line) => `  ${line[0]} ${line.slice(1)}`),
    ...(hidden_by ? [`  The owner's edit hides this change, and stays in force: ${hidden_by}`] : []),
  ];
}
