import type { SyntaxNode } from "../reading/tree-sitter.ts";
import { plainName } from "./types.ts";

/** One leaf of a `use` tree. */
export interface Import {
  segments: string[];
  /** What it is bound to; "*" for a glob. */
  name: string;
  line: number;
}

function segmentsOf(path: SyntaxNode | undefined): string[] {
  if (!path) return [];
  return path.type === "scoped_identifier"
    ? [...segmentsOf(path.field("path")), plainName(path.field("name"))]
    : [plainName(path)];
}

export function importsOf(tree: SyntaxNode | undefined, prefix: string[] = []): Import[] {
  if (!tree) return [];
  const line = tree.lastLine;
  switch (tree.type) {
    case "use_list":
      return tree.children.flatMap((branch) => importsOf(branch, prefix));
    case "scoped_use_list":
      return importsOf(tree.field("list"), [...prefix, ...segmentsOf(tree.field("path"))]);
    case "use_wildcard":
      return [{ segments: [...prefix, ...segmentsOf(tree.children[0])], name: "*", line }];
    default: {
      const own = segmentsOf(tree.type === "use_as_clause" ? tree.field("path") : tree);
      const segments = prefix.length > 0 && own[0] === "self" ? prefix : [...prefix, ...own];
      // A trait that is imported as _ is in scope all the same.
      const alias = plainName(tree.field("alias")).replace(/^_$/, "");
      return [{ segments, name: alias || (segments.at(-1) as string), line }];
    }
  }
}
