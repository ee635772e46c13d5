// A Gradle project takes its name from its folder and its group from the files above it, so no one file provides it.
import { flattened } from "../../base/words.ts";
import { FILE_KEY, type FileFacts, type LinkedEdge } from "../facts.ts";
import type { Project, Resolver, SourceFile } from "../linking/model.ts";
import { folderOf, foldersAbove, nearest, repositoryOf } from "../linking/project.ts";
import type { GradleSettings } from "./gradle.ts";

const BUILD_FILES = ["build.gradle", "build.gradle.kts"];

const isBuildFile = (path: string) => BUILD_FILES.some((name) => path.endsWith(`/${name}`));
/** `projects.dataModel` names the folder `data-model`. */
const listing = (artifact: string) => `gradle project ${flattened(artifact)}`;

export function gradleListings(path: string, { manifest }: FileFacts): string[] {
  const artifact = (manifest?.settings as GradleSettings | undefined)?.artifact;
  const names = [artifact, isBuildFile(path) && path.split("/").at(-2)];
  return names.flatMap((name) => (name ? [listing(name)] : []));
}

function groupOf(project: Project, path: string): string | undefined {
  for (const folder of foldersAbove(path)) {
    for (const name of [...BUILD_FILES, "gradle.properties"]) {
      const group = (project.manifest(`${folder}/${name}`)?.settings as GradleSettings | undefined)?.group;
      if (group) return group;
    }
  }
  return undefined;
}

function providerOf(project: Project, name: string, from: string): string | undefined {
  const [group, ...parts] = name.split(":");
  const paths = project.listed(listing(parts.at(-1) ?? ""));
  const fitting = paths.filter((path) =>
    group
      ? groupOf(project, path) === group
      : repositoryOf(path) === repositoryOf(from) &&
        flattened(folderOf(path)).endsWith(flattened(`/${parts.join("/")}`)),
  );
  return nearest(fitting.some(isBuildFile) ? fitting.filter(isBuildFile) : fitting, from);
}

export function gradleEdges(file: SourceFile, { project }: Resolver): LinkedEdge[] {
  return (file.facts.manifest?.dependencies ?? []).flatMap(({ name, line }) => {
    const toPath = project.packageNamed(name, file) ? undefined : providerOf(project, name, file.path);
    return toPath && toPath !== file.path
      ? [{ kind: "depends_on", from: FILE_KEY, line, toPath, toKey: FILE_KEY }]
      : [];
  });
}
