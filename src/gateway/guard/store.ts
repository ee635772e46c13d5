import { toText } from "../../base/files.ts";
import type { Home } from "../../base/home.ts";
import { isJsonObject, type JsonObject, jsonIn } from "../../base/json.ts";
import type { Database } from "../../base/sqlite.ts";
import { openState, sharedStateOf } from "../../base/state.ts";

/** A store of state/ that is opened on first use, so that a call pays only for the steps that apply to it. */
export class Store {
  #db: Database | undefined;

  constructor(
    private readonly home: Home,
    private readonly name: string,
    private readonly migrations: readonly string[],
    /** NORMAL outlives a killed process, and FULL a power cut too, for a flush at each commit. */
    private readonly synchronous: "NORMAL" | "FULL",
  ) {}

  get db(): Database {
    if (!this.#db) {
      this.#db = openState(this.home, this.name, this.migrations);
      if (!sharedStateOf(this.home)) this.#db.exec(`PRAGMA synchronous = ${this.synchronous}`);
    }
    return this.#db;
  }

  close(): void {
    this.#db?.close();
    this.#db = undefined;
  }
}

/** As bytes, because the driver ends the process on stored text that is not UTF-8. */
export const ARGUMENTS_COLUMN = "CAST(arguments AS BLOB) AS arguments";

/** Undefined for a row that is damaged. */
export function storedArguments(stored: ArrayBuffer | string): JsonObject | undefined {
  const value = jsonIn(typeof stored === "string" ? stored : toText(Buffer.from(stored)));
  return isJsonObject(value) ? value : undefined;
}
