import { readFileSync } from "node:fs";
import path from "node:path";
import { run } from "./cli.ts";
import { makeHome, tempFolder, writeFiles } from "./workspace.ts";

const ELSEWHERE = ["APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"];

/** A user whose files are all in a temporary folder. */
export function newUser(files = {}, home = makeHome()) {
  const folder = writeFiles(tempFolder(), files);
  const env = { HOME: folder, USERPROFILE: folder, ...Object.fromEntries(ELSEWHERE.map((name) => [name, ""])) };
  const command =
    (name) =>
    (...args) =>
      run(home, [name, ...args], { env });
  return {
    folder,
    home,
    env,
    connect: command("connect"),
    disconnect: command("disconnect"),
    doctor: command("doctor"),
    read: (file) => readFileSync(path.resolve(folder, file), "utf8"),
  };
}
