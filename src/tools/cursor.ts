import { LoregateError } from "../base/errors.ts";
import { contentHash } from "../base/hash.ts";
import type { Draft } from "./draft.ts";

/** A line of a part: where a page starts. */
export interface Position {
  part: number;
  line: number;
}

/** Cursors hold a position and hashes of the question and the whole answer, so that no process has to remember them. */
export class Cursors {
  #contentHash: string | undefined;
  readonly #questionHash: string;

  constructor(
    question: unknown,
    private readonly draft: Draft,
  ) {
    this.#questionHash = contentHash(JSON.stringify(question)).slice(0, 6);
  }

  write({ part, line }: Position): string {
    return `${part}.${line}.${this.#questionHash}.${this.#content()}`;
  }

  read(cursor: string): Position {
    const [, part, line, question, content] = /^(\d+)\.(\d+)\.(\w+)\.(\w+)$/.exec(cursor) ?? [];
    if (question === this.#questionHash && content !== this.#content()) {
      throw new LoregateError(
        "stale_cursor",
        "The sources of this answer have changed since the cursor was given out.",
        "Repeat the call without `cursor`.",
      );
    }
    const position = { part: Number(part), line: Number(line) };
    const start = this.draft.parts[position.part];
    if (question === this.#questionHash && start && position.line < (start.body?.lines.length || 1)) return position;
    throw new LoregateError(
      "invalid_cursor",
      "This cursor does not belong to this call.",
      "Send `next_cursor` back as `cursor` with the same arguments, or leave `cursor` out to start over.",
    );
  }

  #content(): string {
    const items = () => this.draft.parts.map(({ list, value, body }) => [list, value, body?.lines]);
    this.#contentHash ??= contentHash(JSON.stringify(items())).slice(0, 10);
    return this.#contentHash;
  }
}
