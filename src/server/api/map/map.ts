import type { MapView } from "../../../api/map.ts";
import type { Reading } from "../../../graph/reading.ts";
import { selfAndAncestors } from "../../../wiki/rows.ts";
import { nameOf, subjectOf } from "../names.ts";
import { lastName } from "./drawing.ts";
import { drawFolder, drawRepositories } from "./folders.ts";
import { drawFile, drawSymbol } from "./symbols.ts";

const trailTo = (path: string) =>
  selfAndAncestors(path)
    .reverse()
    .map((id) => ({ id, label: lastName(id) }));

/** One level of the map: what is inside a target, or with none, the repositories. */
export async function mapOf(reading: Reading, target: string, within?: string): Promise<MapView> {
  if (target === "") return drawRepositories(reading).finish([]);
  const subject = subjectOf(reading, target);
  if (subject.kind === "module") {
    const { drawing, shown } = drawFolder(reading, subject.id);
    return drawing.finish(trailTo(shown));
  }
  if (subject.kind === "file") return (await drawFile(reading, subject.file)).finish(trailTo(subject.file.path));
  const { node } = subject;
  const trail = [...trailTo(node.file.path), { id: nameOf(reading.catalog, node), label: node.qualifiedName }];
  return (await drawSymbol(reading, subject, within)).finish(trail);
}
