import { existsSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import path from "node:path";
import { readText, writeFileAtomically } from "../../base/files.ts";
import { contentHash } from "../../base/hash.ts";
import { PACKAGE_ROOT } from "../../base/installation.ts";

/** Beside a skill: the hash of the text that was installed, which tells an older skill from an edited one. */
const MARK = ".installed";

const SHIPPED = path.join(PACKAGE_ROOT, "skills");

interface Skill {
  file: string;
  markFile: string;
  /** As it is shipped. */
  text: string;
  isEdited: boolean;
}

/** Installs or updates each skill in a client's folder, except one that its user has edited. */
export function installSkills(folder: string): Skill[] {
  const skills = skillsIn(folder);
  for (const { file, markFile, text } of skills.filter(({ isEdited }) => !isEdited)) {
    writeFileAtomically(file, text);
    writeFileAtomically(markFile, contentHash(text));
  }
  return skills;
}

/** Removes them again, with the same exception. Returns those that were there. */
export function removeSkills(folder: string): Skill[] {
  const skills = skillsIn(folder).filter(({ file }) => existsSync(file));
  for (const { file, markFile } of skills.filter(({ isEdited }) => !isEdited)) {
    for (const own of [file, markFile]) rmSync(own, { force: true });
    if (readdirSync(path.dirname(file)).length === 0) rmdirSync(path.dirname(file));
  }
  return skills;
}

function skillsIn(folder: string): Skill[] {
  const textIn = (file: string) => (existsSync(file) ? readText(file) : undefined);
  return readdirSync(SHIPPED)
    .filter((name) => !name.startsWith("."))
    .map((skill) => {
      const file = path.join(folder, skill, "SKILL.md");
      const markFile = path.join(folder, skill, MARK);
      const text = readText(path.join(SHIPPED, skill, "SKILL.md"));
      const present = textIn(file) ?? text;
      return { file, markFile, text, isEdited: present !== text && contentHash(present) !== textIn(markFile) };
    });
}
