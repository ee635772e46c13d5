import { lstatSync } from "node:fs";
import path from "node:path";
import { messageOf } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { inTurns } from "../base/in-turns.ts";
import type { Settings } from "../base/settings/schema.ts";
import { compareText } from "../graph/model.ts";
import { mayBeDefinition } from "../idl/formats.ts";
import { listFiles } from "../indexer/update/list-files.ts";
import { configuredRepositories, type Repository } from "../indexer/update/repositories.ts";
import { exclusions } from "../indexer/update/scan.ts";
import { type Declared, declaredIn } from "./declared.ts";
import type { CrawlMemory } from "./memory.ts";

const LISTED_AT_ONCE = 4;
/** A file that was written this recently may change again within the same tick of the file system's clock. */
const RACY_MS = 20;

export interface SurveyedFile extends Declared {
  repository: Repository;
  /** Its path in the repository. */
  name: string;
  /** Its path on disk. */
  file: string;
  stamp: string;
}

export interface Survey {
  /** Those that could be listed. */
  repositories: Repository[];
  /** Every file that may be a definition or a part of one. */
  files: SurveyedFile[];
}

/** Looks at the working trees rather than the index, which leaves out large and minified files and may be behind. */
export async function surveyRepositories(home: Home, settings: Settings, memory: CrawlMemory): Promise<Survey> {
  const repositories = configuredRepositories(home, settings).filter(({ root }) => statOf(root)?.isDirectory());
  const indexed = repositories.map(({ root }) => root);
  const listings = await inTurns(indexed, LISTED_AT_ONCE, (root) => listFiles(root, { indexed }));
  const files: SurveyedFile[] = [];
  for (const [index, repository] of repositories.entries()) {
    const isExcluded = exclusions(home, settings, repository);
    for (const name of listings[index]?.files.filter(mayBeDefinition).sort(compareText) ?? []) {
      const file = path.join(repository.root, name);
      const stats = isExcluded(name) ? undefined : statOf(file);
      if (!stats?.isFile()) continue;
      const racy = Date.now() - stats.ctimeMs < RACY_MS ? Date.now() : "";
      const stamp = `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}${racy}`;
      const known = memory.files.get(file);
      const declared = known?.stamp === stamp ? known : await readDeclared(file, stats.size, settings);
      files.push({ ...declared, repository, name, file, stamp });
    }
  }
  memory.files = new Map(
    files.map(({ file, stamp, services, imports, problem }) => [
      file,
      { stamp: problem ? "" : stamp, services, imports },
    ]),
  );
  return { repositories, files };
}

function readDeclared(file: string, bytes: number, { limits }: Settings): Declared | Promise<Declared> {
  const failed = (reason: string) => ({ services: [], imports: [], problem: { line: 1, reason } });
  if (bytes <= limits.definition_bytes) return declaredIn(file).catch((error: unknown) => failed(messageOf(error)));
  const isNamedLikeOne = /\.(proto|thrift)$|openapi|swagger/i.test(path.basename(file));
  return isNamedLikeOne ? failed("it is larger than limits.definition_bytes") : { services: [], imports: [] };
}

function statOf(file: string) {
  try {
    return lstatSync(file);
  } catch {
    return undefined;
  }
}
