// What the hooks of one conversation remember, so that it is told only of its own edits.
import { existsSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { readText, writeFileAtomically } from "../../base/files.ts";
import { contentHash } from "../../base/hash.ts";
import type { Home } from "../../base/home.ts";
import { type Checkout, checkoutOf } from "../../indexer/update/checkouts.ts";
import { configuredRepositories } from "../../indexer/update/repositories.ts";
import { type Snapshot, takeSnapshot } from "./snapshot.ts";

interface Memory {
  /** When the baselines were last forgotten. */
  since: number;
  /** Each checkout as it was before the agent worked in it, by its top. */
  baselines: Record<string, Snapshot>;
  /** Holds the baselines' objects. They are source with its secrets, so this is no folder of the home. */
  store?: string;
  /** When a tool last named each file. */
  edited: Record<string, number>;
  /** Whether a tool may have changed files since the last check. */
  isUnchecked: boolean;
  /** The problems that the agent has heard of. */
  told: string[];
}

const KEPT_MS = 2 * 24 * 3600 * 1000;
const STORE_PREFIX = "loregate-turn-";

export class Conversation {
  readonly memory: Memory;
  readonly #file: string;

  constructor(
    private readonly home: Home,
    id: string,
  ) {
    this.#file = path.join(folderOf(home), contentHash(id));
    this.memory = recall(this.#file) ?? { since: Date.now(), baselines: {}, edited: {}, isUnchecked: false, told: [] };
    if (this.memory.store && !existsSync(this.memory.store)) this.forgetBaselines();
  }

  get store(): string {
    this.memory.store ??= mkdtempSync(path.join(os.tmpdir(), STORE_PREFIX));
    return this.memory.store;
  }

  /** What the user edited between two turns is not the agent's. A turn that was cut short is checked with the next. */
  beginTurn(): void {
    if (!this.memory.isUnchecked) this.forgetBaselines();
  }

  forgetBaselines(): void {
    removeStore(this.memory);
    Object.assign(this.memory, { since: Date.now(), baselines: {}, store: undefined, isUnchecked: false, told: [] });
  }

  noteTool(file?: string): void {
    this.memory.isUnchecked = true;
    if (file) this.memory.edited[file] = Date.now();
  }

  /** Gives a baseline to each indexed checkout among these folders that lacks one. Returns whether any has one. */
  async watch(folders: readonly string[]): Promise<boolean> {
    const { baselines } = this.memory;
    const checkouts = folders.flatMap((folder) => checkoutOf(folder) ?? []);
    for (const checkout of checkouts) {
      if (baselines[checkout.top] || !(await isIndexed(this.home, checkout))) continue;
      const { store } = this;
      // Should time run out, the store must still be found.
      this.save();
      baselines[checkout.top] = await takeSnapshot(checkout, store);
    }
    this.save();
    return checkouts.some(({ top }) => baselines[top]);
  }

  /** The files that other conversations have edited during this turn, and this one has not. */
  editsOfOthers(): Set<string> {
    const { since } = this.memory;
    const recent = (memory?: Memory) =>
      Object.entries(memory?.edited ?? {}).flatMap(([file, time]) => (time >= since ? file : []));
    const own = new Set(recent(this.memory));
    const all = filesOf(this.home).flatMap((file) => recent(recall(file)));
    return new Set(all.filter((file) => !own.has(file)));
  }

  save(): void {
    writeFileAtomically(this.#file, JSON.stringify(this.memory), { flush: false });
  }
}

/** Clients do not always say that a conversation has ended. */
export function sweepConversations(home: Home): void {
  for (const file of filesOf(home)) {
    if (Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) < KEPT_MS) continue;
    removeStore(recall(file));
    rmSync(file, { force: true });
  }
}

async function isIndexed(home: Home, { commonFolder }: Checkout): Promise<boolean> {
  const { loadSettings } = await import("../../base/settings/load.ts");
  const repositories = configuredRepositories(home, loadSettings(home));
  return repositories.some(({ root }) => checkoutOf(root)?.commonFolder === commonFolder);
}

function removeStore({ store }: Partial<Memory> = {}): void {
  if (store && path.basename(store).startsWith(STORE_PREFIX)) rmSync(store, { recursive: true, force: true });
}

function recall(file: string): Memory | undefined {
  try {
    return JSON.parse(readText(file));
  } catch {
    return undefined;
  }
}

function filesOf(home: Home): string[] {
  const folder = folderOf(home);
  return existsSync(folder) ? readdirSync(folder).map((name) => path.join(folder, name)) : [];
}

function folderOf(home: Home): string {
  return path.join(home.cacheDir, "conversations");
}
