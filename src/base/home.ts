import { existsSync, mkdirSync, readFileSync, realpathSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { LoregateError, messageOf } from "./errors.ts";
import { writeFileAtomically } from "./files.ts";

/** The layout of state/. Raise it only together with a migration. */
const STATE_FORMAT = 2;
/** The layout and meaning of cache/. Raise it whenever an old cache would give other answers than a new one. */
const CACHE_FORMAT = 2;

export const DEFAULT_HOME = "~/.loregate";

/** The one folder that holds all of loregate's data. Plain data, so that it can be sent to a worker. */
export interface Home {
  readonly root: string;
  readonly settingsFile: string;
  /** User data: never deleted, only migrated. */
  readonly stateDir: string;
  /** What can be made again, in this release's format. It may be deleted at any time. */
  readonly cacheDir: string;
  /** Downloads, which outlive a change of the cache's format. */
  readonly modelsDir: string;
}

export function expandTilde(file: string): string {
  return file.replace(/^~(?=$|[\\/])/, () => os.homedir());
}

export function openHome(folder = process.env.LOREGATE_HOME || DEFAULT_HOME): Home {
  const root = makePrivateFolder(path.resolve(expandTilde(folder)));
  const stateDir = path.join(root, "state");
  const formatFile = path.join(stateDir, "format");
  const format = existsSync(formatFile) ? Number(readFileSync(formatFile, "utf8")) : 0;
  if (!(format <= STATE_FORMAT)) throw newerHome(formatFile);
  // Before any store is migrated, so that an earlier release keeps out of all of them.
  if (format < STATE_FORMAT) writeFileAtomically(formatFile, `${STATE_FORMAT}\n`);
  return {
    root,
    settingsFile: path.join(root, "loregate.yaml"),
    stateDir,
    cacheDir: path.join(root, "cache", `v${CACHE_FORMAT}`),
    modelsDir: path.join(root, "cache", "models"),
  };
}

/** Whether a command finds this home without being told. */
export function isDefaultHome({ root }: Home): boolean {
  const folder = expandTilde(DEFAULT_HOME);
  return existsSync(folder) && realpathSync.native(folder) === root;
}

export function newerHome(file: string): LoregateError {
  return new LoregateError(
    "newer_home",
    `${file} was written by a newer release of loregate. Nothing was changed.`,
    "Upgrade loregate, or use another home with --home.",
  );
}

function makePrivateFolder(folder: string): string {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return realpathSync.native(folder);
  } catch (cause) {
    const hint = "Name a folder that you can write to, with --home or LOREGATE_HOME.";
    throw new LoregateError("storage_failed", `Cannot use ${folder} as the home: ${messageOf(cause)}`, hint, { cause });
  }
}
