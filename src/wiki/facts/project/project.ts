import type { IndexedFile } from "../../../graph/model.ts";
import type { Reading } from "../../../graph/reading.ts";
import { sourceLines } from "../../../graph/source.ts";
import { type Command, type Container, commandsOf, containersOf, holdsCommands, isCompose } from "./commands.ts";
import { isManifest, stackNamed, stackOf } from "./stack.ts";

/** What a folder's manifests, compose files, pipelines and guides say of its project. */
export interface Project {
  stack: string[];
  commands: Command[];
  containers: Container[];
  guides: string[];
  /** It has a manifest or a Dockerfile of its own. */
  isUnit: boolean;
}

const GUIDE = /\/(AGENTS|CLAUDE|GEMINI|CONTRIBUTING|ARCHITECTURE|copilot-instructions)\.(md|rst)$|\/\.cursorrules$/;
/** Their being there changes a command. */
const TELLING = /\/(Dockerfile|mvnw|gradlew|config\.ru|pnpm-lock\.yaml|yarn\.lock|bun\.lock)$/;

export function tellsOfProject(path: string): boolean {
  return isManifest(path) || holdsCommands(path) || GUIDE.test(path) || TELLING.test(path);
}

/** `files` are those directly in the folder. */
export function projectOf(reading: Reading, folder: string, files: readonly IndexedFile[]): Project | undefined {
  const telling = files.filter(({ path }) => tellsOfProject(path));
  if (telling.length === 0) return undefined;
  const linesOf = (file: IndexedFile) => sourceLines(reading, file);
  const has = (name: string) => reading.catalog.file(`${folder}/${name}`) !== undefined;
  const manifests = telling.filter(({ path }) => isManifest(path));
  const containers = telling.flatMap((file) => (isCompose(file.path) ? containersOf(file.path, linesOf(file)) : []));
  const images = containers.flatMap(({ image, folder: built }) => (image && !built ? image : []));
  return {
    stack: [...manifests.flatMap((file) => stackOf(file.path, linesOf(file))), ...stackNamed(images)],
    commands: telling
      .filter(({ path }) => isManifest(path) || holdsCommands(path))
      .flatMap((file) => commandsOf(file.path, linesOf(file), has)),
    containers,
    guides: telling.flatMap(({ path }) => (GUIDE.test(path) ? path : [])),
    isUnit: manifests.length > 0 || has("Dockerfile"),
  };
}
