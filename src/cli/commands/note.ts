import { text as readAll } from "node:stream/consumers";
import type { Command } from "commander";
import { LoregateError } from "../../base/errors.ts";
import type { Reading } from "../../graph/reading.ts";
import { updateIndex } from "../../indexer/update/update.ts";
import { readAsAgent } from "../../tools/project.ts";
import { OWN_WIKI } from "../../wiki/locations.ts";
import { addNote, notesOn, removeNote } from "../../wiki/notes/edit.ts";
import { allNotes, type Note, standingOf, targetsOf } from "../../wiki/notes/notes.ts";
import { homeOf } from "../home-option.ts";
import { JSON_FLAG, printReport } from "../output.ts";

export default function note(command: Command): void {
  command.description("keep what you learnt about some code, for every pack that touches it");

  command
    .command("add")
    .description("tie a note to code; the same note again renews one that has lapsed")
    .argument("<text>", "what the code does not say; - reads it from standard input")
    .requiredOption("--about <target...>", "symbols, files, lines or folders")
    .option("--shared", "keep it in the repository, to be committed, and not in the home")
    .option(...JSON_FLAG)
    .action(async (written: string, options: { about: string[]; shared?: boolean; json?: boolean }) => {
      const home = homeOf(command);
      const text = written === "-" ? await readAll(process.stdin) : written;
      await updateIndex(home, {});
      const saved = await readAsAgent(home, (reading) =>
        addNote(reading, text, options.about, { isShared: options.shared }),
      );
      await updateIndex(home, { changes: { [OWN_WIKI]: "all", [saved.root]: "all" } });
      const [added] = await readAsAgent(home, (reading) =>
        viewsOf(
          reading,
          allNotes(reading).filter(({ id }) => id === saved.id),
        ),
      );
      if (!added) {
        const hint = "Check that git and `exclude` do not leave it out, and that it names no hidden repository.";
        throw new LoregateError("invalid_arguments", `${saved.file} was written, but is not served.`, hint);
      }
      printReport(
        { ...added, file: saved.file },
        options,
        () => `Noted ${saved.id} on ${added.about.join(", ")}, in ${saved.file}`,
      );
    });

  command
    .command("list")
    .description("list the notes, with their targets as they are now")
    .argument("[target]", "only those on this symbol, file or folder, or on something in it")
    .option(...JSON_FLAG)
    .action(async (target: string | undefined, options: { json?: boolean }) => {
      const home = homeOf(command);
      await updateIndex(home, {});
      const notes = await readAsAgent(home, (reading) =>
        viewsOf(reading, target ? notesOn(reading, target) : allNotes(reading)),
      );
      const entries = notes.map(
        ({ id, state, about, text }) => `${id}  ${state}  ${about.join(", ")}\n${text.replace(/^/gm, "  ")}`,
      );
      printReport(
        { notes },
        options,
        () => entries.join("\n") || 'No notes. Add one: loregate note add "…" --about TARGET',
      );
    });

  command
    .command("remove")
    .description("delete a note")
    .argument("<id>", "as `note list` shows it")
    .action(async (id: string) => {
      const home = homeOf(command);
      await updateIndex(home, {});
      const roots = await readAsAgent(home, (reading) => removeNote(reading, id));
      await updateIndex(home, { changes: Object.fromEntries(roots.map((root) => [root, "all"])) });
      console.log(`Removed the note ${id}.`);
    });
}

function viewsOf(reading: Reading, notes: readonly Note[]) {
  return notes.map((one) => ({
    id: one.id,
    text: one.text,
    about: targetsOf(one),
    state: standingOf(reading, one).state,
  }));
}
