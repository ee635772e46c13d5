import { chmodSync, existsSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { LoregateError, messageOf } from "../../base/errors.ts";
import { writeFileAtomically } from "../../base/files.ts";
import type { Home } from "../../base/home.ts";
import { readStateFile } from "../../base/state.ts";
import { type Empties, END_OF_FILE } from "./json-text.ts";

const BOM = "\ufeff";
/** Among a file's empties: it was not there at all. */
const MADE = "made";

/** Changes to a client's own files. None is written until all have been worked out. */
export class ClientFiles {
  readonly #drafts = new Map<string, { before: string; text: string }>();
  /** By file: what it takes to leave it as it was. */
  readonly #empties: Record<string, Empties>;
  readonly #emptiesFile: string;

  constructor(home: Home) {
    this.#emptiesFile = path.join(home.stateDir, "client-files.json");
    this.#empties = readStateFile(this.#emptiesFile) ?? {};
  }

  read<Result>(file: string, look: (text: string) => Result): Result {
    try {
      return look(this.#draft(file).text);
    } catch (cause) {
      const hint =
        "The file is unchanged. Correct it, or make the change yourself: `connect` without --write prints it.";
      throw new LoregateError("invalid_client_settings", `Cannot use ${file}: ${messageOf(cause)}`, hint, { cause });
    }
  }

  edit(file: string, change: (text: string, empties: Empties) => string): void {
    this.#empties[file] ??= {};
    const empties = this.#empties[file];
    const text = this.read(file, (present) => change(present, empties));
    this.#draft(file).text = text;
  }

  /** Returns the files that changed. `isSecret` keeps them from other users. */
  save({ isSecret = false } = {}): string[] {
    const changed = [...this.#drafts].filter(([, { before, text }]) => text !== before);
    for (const [file, { text }] of changed) {
      if (!existsSync(file)) {
        this.#empties[file] = { [MADE]: "", [END_OF_FILE]: "" };
        writeFileAtomically(file, text);
      } else if (text.trim() === "" && MADE in (this.#empties[file] ?? {})) {
        delete this.#empties[file];
        rmSync(file);
      } else {
        // The file may be a link into the user's dotfiles.
        const real = realpathSync(file);
        const { mode } = statSync(real);
        writeFileAtomically(real, readFileSync(real, "utf8").startsWith(BOM) ? BOM + text : text);
        if (!isSecret) chmodSync(real, mode);
      }
    }
    if (changed.length > 0) writeFileAtomically(this.#emptiesFile, `${JSON.stringify(this.#empties, null, 2)}\n`);
    return changed.map(([file]) => file);
  }

  #draft(file: string) {
    const known = this.#drafts.get(file);
    if (known) return known;
    const text = existsSync(file) ? new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)) : "";
    const draft = { before: text, text };
    this.#drafts.set(file, draft);
    return draft;
  }
}
