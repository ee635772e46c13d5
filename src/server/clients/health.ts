import { existsSync } from "node:fs";
import path from "node:path";
import { asLoregateError } from "../../base/errors.ts";
import type { Home } from "../../base/home.ts";
import type { Finding } from "../../indexer/health/health.ts";
import { ClientFiles } from "./client-files.ts";
import { CLIENT_NAMES, CLIENTS, type ClientName } from "./clients.ts";
import { entriesOf } from "./entries.ts";
import { hookCommandsOf } from "./hook-entries.ts";

/** Whether each client can still start what its entries and hooks name. Says nothing of one that has none. */
export function checkClients(home: Home): Finding[] {
  const files = new ClientFiles(home);
  return CLIENT_NAMES.flatMap((client) => {
    try {
      return checkClient(home, files, client);
    } catch (thrown) {
      return { name: client, ok: false, detail: asLoregateError(thrown).message, hint: "Correct that file." };
    }
  });
}

function checkClient(home: Home, files: ClientFiles, client: ClientName): Finding[] {
  const entries = entriesOf(files, client).map(({ name, words }) => ({
    what: `${name} in ${CLIENTS[client].file()}`,
    words,
    flags: name.replace(/^loregate/, "").replace(/^-/, " --server "),
  }));
  const hooks = hookCommandsOf(files, client).map((command) => ({
    what: "the hooks",
    words: shellWords(command),
    flags: " --hooks",
  }));
  return [...entries, ...hooks].map(({ what, words, flags }) => {
    const lost = words.find((word) => path.isAbsolute(word) && !existsSync(word));
    const hint = `Run \`loregate connect ${client} --write${flags}\`.`;
    if (lost) return { name: client, ok: false, detail: `${what}: ${lost} does not exist.`, hint };
    const served = words.includes("--home") ? words[words.indexOf("--home") + 1] : undefined;
    const elsewhere = served && path.resolve(served) !== home.root ? `, for the home ${served}` : "";
    return { name: client, ok: true, detail: what + elsewhere };
  });
}

/** Undoes `shellWord`. */
function shellWords(command: string): string[] {
  const words = command.match(/(?:'[^']*'|"[^"]*"|\\.|\S)+/g) ?? [];
  return words.map((word) => word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, "$1$2$3"));
}
