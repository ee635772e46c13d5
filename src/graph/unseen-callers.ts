// A function that nothing uses looks dead. Where a library may call it in a way that no rule knows, the answer says so.
import { withAncestors } from "./dependencies.ts";
import type { GraphNode } from "./model.ts";
import type { Reading } from "./reading.ts";
import { sourceRange } from "./source.ts";
import { relationsAt } from "./stand-ins.ts";

const FIRST_BASE =
  /\bclass (?:[\w:]*\w)? ?(?:extends |implements |< |: |\()((?:[\w\\]+(?:\.|::))*[A-Z\\][\w\\]*)(?=[\s,<[{)]|$)/;
const ANNOTATION = /^\s*(?:@|#?\[)([A-Za-z][\w.:\\]*)/;
const CALLS_NOTHING =
  /^(static|class|abstract)method$|^(\w*property|Override|Deprecated|Obsolete|Suppress\w+|allow|cfg|inline)$/;

export async function noteUnseenCallers(reading: Reading, [node]: readonly GraphNode[]): Promise<void> {
  const reason = node && !node.entry && /^(method|function)$/.test(node.kind) && (await reasonFor(reading, node));
  if (reason) reading.caveats.note(`A library may call it: ${reason}.`);
}

async function reasonFor(reading: Reading, node: GraphNode): Promise<string | undefined> {
  const { catalog } = reading;
  const annotation = sourceRange(reading, node.file, node.firstLine, node.line)
    .flatMap((line) => ANNOTATION.exec(line)?.[1] ?? [])
    .find((name) => !CALLS_NOTHING.test(name));
  if (annotation) return `it is marked ${annotation}`;
  const owner = node.kind === "method" ? catalog.node(node.parent) : undefined;
  if (!owner) return undefined;
  if (node.file.language === "go")
    return node.exported ? "it may be part of an interface that is not indexed" : undefined;
  if (/^(function|method|constructor)$/.test(owner.kind)) return "its object may be passed to one";
  // Python, Ruby and PHP do not mark an override.
  for (const type of owner.kind === "class" ? withAncestors(catalog, [owner]) : []) {
    const base = FIRST_BASE.exec(type.signature)?.[1];
    if (base && (await relationsAt(reading, [type], "out", ["extends", "implements"])).length === 0)
      return `its class builds on ${base}, which is not indexed`;
  }
  return undefined;
}
