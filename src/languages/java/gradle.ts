// Gradle's files are programs, so only what they say in the usual, literal ways is read.
import { lineFinder } from "../../idl/lines.ts";
import type { Reader } from "../reading/builder.ts";

export interface GradleSettings {
  group?: string;
  /** The name that it is published under, if not its folder's. */
  artifact?: string;
}

const STRING_OR_COMMENT = /"[^"\n]*"|'[^'\n]*'|(\/\/.*|\/\*[\s\S]*?(?:\*\/|$))/g;
const COORDINATES = /(?<!\bexclude[ (]{1,2})["']([A-Za-z][\w.-]*):([A-Za-z][\w.-]*)(?::[^"'\n]*)?["']/g;
const COORDINATES_BY_KEY = /\bgroup ?[:=] ?["']([\w.-]+)["'],\s{0,80}name ?[:=] ?["']([\w.-]+)["']/g;
const PROJECT = /[\w"'][ (]{1,2}project ?\( ?(?:path ?[:=] ?)?["']:?([\w.:-]+)["']|[ (]projects\.([\w.]+)/g;

export const readGradle: Reader = (b, source, fileName) => {
  const text = source.replace(STRING_OR_COMMENT, (whole, comment) => (comment ? whole.replace(/./g, " ") : whole));
  const lineAt = lineFinder(text);
  const first = (pattern: RegExp) => pattern.exec(text)?.[1];
  if (fileName === "gradle.properties") {
    const group = first(/^(?:group|GROUP) ?= ?([\w.-]+)/m);
    b.manifest = { provides: [], dependencies: [], settings: { group } };
    return;
  }
  const found = (pattern: RegExp, name: (match: RegExpExecArray) => string) =>
    [...text.matchAll(pattern)].map((match) => ({ name: name(match), line: lineAt(match.index) }));
  const dependencies = [
    ...[COORDINATES, COORDINATES_BY_KEY].flatMap((pattern) => found(pattern, (match) => `${match[1]}:${match[2]}`)),
    ...found(PROJECT, (match) => `:${match[1] ?? match[2]?.replaceAll(".", ":")}`),
  ];
  // A task has a group too, but not one with a dot in it.
  const group = first(/\b(?:group|groupId)(?: ?= ?| )["']([\w-]+\.[\w.-]+)["'](?!,)/);
  const artifact = first(/\b(?:rootProject\.name|artifactId)(?: ?= ?| )["']([\w.-]+)["']/);
  const settings: GradleSettings = { group, artifact };
  b.manifest = { provides: [], dependencies, settings };
  const main = first(/\bmainClass(?:Name)?(?: ?= ?|\.set\()["']([\w.$]+)["']/);
  if (artifact) {
    const description = first(/^description ?= ?["'](.{1,300})["']/m);
    b.package = { name: artifact, description, entryPoints: main ? [main] : [] };
  }
};
