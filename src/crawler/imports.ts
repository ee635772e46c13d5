import path from "node:path";
import { contentHash } from "../base/hash.ts";
import type { SurveyedFile } from "./survey.ts";

/** Finds what definitions import among the surveyed files, since the build files that would say so are not run. */
export class ImportFinder {
  readonly #byFile: Map<string, SurveyedFile>;
  readonly #byBaseName = new Map<string, SurveyedFile[]>();
  readonly #documentMarks = new Map<string, string>();

  constructor(private readonly files: readonly SurveyedFile[]) {
    this.#byFile = new Map(files.map((file) => [file.file, file]));
    for (const file of files) {
      const namesakes = this.#byBaseName.get(path.basename(file.file)) ?? [];
      this.#byBaseName.set(path.basename(file.file), namesakes);
      namesakes.push(file);
    }
  }

  /** The folders that a definition's imports count from, and a mark that changes when it or any of them does. */
  closure(definition: SurveyedFile): { importPaths: string[]; mark: string } {
    const roots = new Set([definition.repository.root]);
    if (!/\.(proto|thrift)$/i.test(definition.name)) {
      return {
        importPaths: [...roots],
        mark: definition.imports.length > 0 ? this.#documentsMark(definition) : definition.stamp,
      };
    }
    const reached = new Set([definition]);
    for (const from of reached) {
      for (const reference of from.imports.filter((name) => !name.startsWith("google/protobuf/"))) {
        const above = this.#above(from, reference);
        const elsewhere = above ? undefined : this.#elsewhere(from, reference);
        if (elsewhere) roots.add(elsewhere.file.slice(0, -reference.length - 1));
        const found = above ?? elsewhere;
        if (found) reached.add(found);
      }
    }
    return { importPaths: [...roots], mark: markOf([...reached]) };
  }

  #above(from: SurveyedFile, reference: string): SurveyedFile | undefined {
    for (let folder = path.dirname(from.file); ; folder = path.dirname(folder)) {
      const found = this.#byFile.get(path.resolve(folder, reference));
      if (found && found !== from && found.repository === from.repository) return found;
      if (folder === from.repository.root || folder === path.dirname(folder)) return undefined;
    }
  }

  /** The file with that ending whose path has the most in common with the importing one. */
  #elsewhere(from: SurveyedFile, reference: string): SurveyedFile | undefined {
    const distance = (file: SurveyedFile) =>
      Number(file.repository !== from.repository) * 1000 + path.relative(from.file, file.file).split(path.sep).length;
    // A bare name such as common.proto means nothing in another repository.
    const fits = (file: SurveyedFile) =>
      file !== from &&
      `/${file.name}`.endsWith(`/${reference}`) &&
      (file.repository === from.repository || reference.includes("/"));
    return this.#byBaseName
      .get(path.posix.basename(reference))
      ?.filter(fits)
      .sort((a, b) => distance(a) - distance(b))[0];
  }

  /** The parts of an OpenAPI description do not say that they are, so any document of its repository may be one. */
  #documentsMark({ repository }: SurveyedFile): string {
    const mark =
      this.#documentMarks.get(repository.name) ?? markOf(this.files.filter((file) => file.repository === repository));
    this.#documentMarks.set(repository.name, mark);
    return mark;
  }
}

function markOf(files: readonly SurveyedFile[]): string {
  return contentHash(files.map(({ file, stamp }) => `${file} ${stamp}`).join("\n"));
}
