import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { ANONYMOUS_CALLER } from "../../base/caller.ts";
import { isInside } from "../../base/files.ts";
import { expandTilde } from "../../base/home.ts";
import { objectOf, textOf } from "../../base/json-values.ts";
import { withKnownVariables } from "../upstreams/source.ts";
import type { Call } from "./call.ts";

/**
 * A server such as server-filesystem works wherever its client's roots say. It runs on this machine, so anyone but an
 * admin or the home's owner may name no folder here beyond those that its command names.
 */
export function withinBounds(roots: readonly unknown[], { caller, server, settings }: Call): readonly unknown[] {
  const { command } = withKnownVariables(server.source);
  const isOwner = caller.id === ANONYMOUS_CALLER.id && settings.serve.anonymous !== true;
  if (!command || caller.admin || isOwner) return roots;
  const real = (file: string) => {
    const whole = path.resolve(command.cwd ?? ".", expandTilde(file));
    return existsSync(whole) ? realpathSync.native(whole) : undefined;
  };
  const bounds = command.args.flatMap((arg) => (arg && real(arg)) || []);
  const isAllowed = (file: string | undefined) => !file || bounds.some((bound) => isInside(bound, file));
  return roots.filter((root) =>
    pathsOf(textOf(objectOf(root).uri))
      .map(real)
      .every(isAllowed),
  );
}

/** Servers differ in how they turn an address into a path. */
function pathsOf(uri: string): string[] {
  const plain = [uri, uri.replace(/^file:(\/\/)?/i, "")];
  try {
    const { pathname } = new URL(uri);
    return [...plain, pathname, fileURLToPath(`file://${pathname}`)];
  } catch {
    return plain;
  }
}
