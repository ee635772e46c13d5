import path from "node:path";
import type { ClaimView, Link, PageView } from "../../api/knowledge.ts";
import { folderOf, type GraphNode, type IndexedFile, isUnder, repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { operationsNamed } from "../../graph/targets/operations.ts";
import { thingsKeyed } from "../../graph/thing-copies.ts";
import { allDecisions } from "../../wiki/decisions/find.ts";
import { moduleTree } from "../../wiki/modules.ts";
import { filesCited } from "../../wiki/paths.ts";
import { PAGE_NAME, shelfOf } from "../../wiki/shelves/find.ts";
import type { Thing } from "../../wiring/findings.ts";
import { thingKey } from "../../wiring/thing-names.ts";
import type { LinkFinder, Passage } from "./document.ts";
import { meaningsOf } from "./meanings.ts";
import { nameOf } from "./names.ts";

const MAX_LOOKUPS = 1000;

/** Where a file is best read: as a page, a decision or source. */
export function linkToFile(reading: Reading, file: IndexedFile, first?: number, last?: number): Link {
  if (file.source === "decisions") return { kind: "decision", path: file.path };
  if (file.source !== "wiki") return { kind: "source", path: file.path, first, last };
  const place = PAGE_NAME.test(path.posix.basename(file.path)) ? shelfOf(reading, file.path) : undefined;
  return { kind: "page", id: place?.moduleId ?? file.path };
}

/** Links for the document in `file`, which is about the folder `subject`. A name with two meanings leads to both. */
export function linkFinder(
  reading: Reading,
  file: string,
  subject: string,
  page?: Pick<PageView, "author"> & { claims: readonly Pick<ClaimView, "citations">[] },
): LinkFinder {
  const { catalog } = reading;
  const { ids } = moduleTree(reading);
  const repo = repoNameOf(subject);
  const known = new Map<string, Link | undefined>();
  let decisions: ReadonlyMap<string, string> | undefined;
  const linkTo = (node: GraphNode): Link => ({ kind: "symbol", path: node.file.path, target: nameOf(catalog, node) });

  function ofPath(candidates: readonly string[], first?: number, last?: number): Link | undefined {
    for (const candidate of candidates.map((written) => written.replace(/\/$/, ""))) {
      const found = catalog.file(candidate);
      if (found) return linkToFile(reading, found, first, last);
      if (ids.has(candidate)) return { kind: "page", id: candidate };
      const isFolder = catalog.repoOf(candidate)?.kind === "repository" && catalog.hasFolder(candidate);
      if (isFolder) return { kind: "source", path: candidate };
    }
    return undefined;
  }

  function ofDecision(id: string): Link | undefined {
    decisions ??= new Map(allDecisions(reading).map((decision) => [decision.id, decision.path]));
    const record = decisions.get(id);
    return record === undefined ? undefined : { kind: "decision", path: record };
  }

  function thingsOrOperations(text: string) {
    const [, thing, name = ""] = /^(env|table|topic):(.+)$/.exec(text) ?? [];
    return thing ? thingsKeyed(catalog, thingKey(thing as Thing, name)).flat() : operationsNamed(catalog, text);
  }

  /** What pages of facts write: `file#Name`, an operation, or a thing such as `table:users`. */
  function ofTarget(text: string): Link | undefined {
    const [, written, name] = /^([^#\s]+\/[^#\s]+\.\w+|[^#]+?\.\w+(?=#))(?:#(.+))?$/.exec(text) ?? [];
    const [cited, rival] = written ? filesCited(catalog, [subject], written) : [];
    const holder = cited && !rival ? catalog.file(cited) : undefined;
    if (holder && !name) return { kind: "source", path: holder.path };
    const nodes = holder
      ? catalog.symbolsIn(holder).filter(({ qualifiedName }) => qualifiedName === name)
      : thingsOrOperations(text);
    const node =
      [subject, repo].map((folder) => nodes.find(({ file }) => isUnder(folder, file.path))).find(Boolean) ??
      (nodes.length === 1 ? nodes[0] : undefined);
    return node && linkTo(node);
  }

  /** A span that says by itself where it leads. */
  function ofExplicit(text: string): Link | undefined {
    const [, written = text, first, last] = /^(.+):(\d+)(?:-(\d+))?$/.exec(text) ?? [];
    const inSubject = `${subject}/${written}`;
    const inRepo = `${repo}/${written}`;
    const candidates = ids.has(written) && written !== repo ? [written] : [inSubject, written, inRepo];
    return (
      ofPath(candidates, Number(first) || undefined, Number(last) || undefined) ?? ofTarget(text) ?? ofDecision(text)
    );
  }

  function remembered(key: string, find: () => Link | undefined): Link | undefined {
    if (!known.has(key) && known.size < MAX_LOOKUPS) known.set(key, find());
    return known.get(key);
  }
  const explicit = (text: string) => remembered(text, () => ofExplicit(text));

  /** A bare name means what the code that its passage cites or names means by it, and else what the subject does. */
  function ofName(text: string, { spans, claims }: Passage): Link | undefined {
    const cited = claims.flatMap((index) => page?.claims[index]?.citations.map(({ path }) => path) ?? []);
    const named = spans.map(explicit).flatMap((link) => {
      if (link?.kind === "page") return link.id;
      return link && "path" in link ? link.path : [];
    });
    const places = [...new Set([...cited, ...named, subject])];
    const isFact = page !== undefined && page.author !== "other" && claims.length === 0;
    const name = text.replace(/\(\)$/, "");
    return remembered(JSON.stringify([name, places, isFact]), () => {
      const [node, rival] = meaningsOf(reading, name, places, isFact);
      return rival ? { kind: "search", query: name } : node && linkTo(node);
    });
  }

  return {
    ofCode: (text, passage) => explicit(text) ?? ofName(text, passage),
    ofHref(href) {
      const [, written = "", line] = /^([^#?]*)(?:#L(\d+))?/.exec(href) ?? [];
      const beside = path.posix.join(folderOf(file), written);
      const candidates = [path.posix.join(beside, "index.md"), beside, path.posix.join(repo, written)];
      return ofPath(candidates, Number(line) || undefined);
    },
  };
}
