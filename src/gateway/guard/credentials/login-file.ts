import { existsSync, renameSync } from "node:fs";
import path from "node:path";
import type { Home } from "../../../base/home.ts";

export const loginFile = (home: Home, server: string) => path.join(home.stateDir, "logins", `${server}.json`);

/** Keeps a removed server's sign-in under a name that no server can have, by the version that removed it. */
export function setLoginAside(home: Home, server: string, removal: number): void {
  if (existsSync(loginFile(home, server)))
    renameSync(loginFile(home, server), loginFile(home, `${server}.v${removal}`));
}
