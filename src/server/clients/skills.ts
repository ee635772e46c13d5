import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { readText, writeFileAtomically } from "../../base/files.ts";
import { contentHash } from "../../base/hash.ts";
import { PACKAGE_ROOT } from "../../base/installation.ts";

/** Beside a skill: the hash of the text that was installed, which tells an older skill from an edited one. */
const MARK = ".installed";

/** Installs or updates each skill in a client's folder, except one that its user has edited. */
export function installSkills(folder: string): { file: string; isEdited: boolean }[] {
  const shipped = path.join(PACKAGE_ROOT, "skills");
  const textIn = (file: string) => (existsSync(file) ? readText(file) : undefined);
  return readdirSync(shipped).map((skill) => {
    const file = path.join(folder, skill, "SKILL.md");
    const markFile = path.join(folder, skill, MARK);
    const text = readText(path.join(shipped, skill, "SKILL.md"));
    const present = textIn(file) ?? text;
    const isEdited = present !== text && contentHash(present) !== textIn(markFile);
    if (!isEdited) {
      writeFileAtomically(file, text);
      writeFileAtomically(markFile, contentHash(text));
    }
    return { file, isEdited };
  });
}
