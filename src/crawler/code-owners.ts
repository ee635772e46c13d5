import path from "node:path";
import { toText } from "../base/files.ts";
import { readInside } from "../graph/source.ts";
import { workTreeOf } from "../indexer/update/checkouts.ts";
import { ignoreRules } from "../indexer/update/list-files.ts";

/** In the order in which GitHub and GitLab look. */
const PLACES = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"];

/** A function from a file on disk to its first owner by the CODEOWNERS of this repository. The last rule that fits holds. */
export function codeOwners(root: string): (file: string) => string | undefined {
  const top = workTreeOf(root) ?? root;
  const bytes = PLACES.map((place) => readInside(top, path.join(top, place))).find(Boolean);
  let sectionOwner: string | undefined;
  const rules = (bytes ? toText(bytes) : "").split("\n").flatMap((written) => {
    const line = written.replace(/(^|\s)#.*/, "").trim();
    const section = /^\^?\[[^\]]+\](?:\[\d+\])?(?:\s+(\S+)|$)/.exec(line);
    if (section) sectionOwner = section[1];
    if (section || line === "") return [];
    const [pattern = "", owner = sectionOwner] = line.split(/(?<!\\)\s+/);
    const matcher = ignoreRules([pattern]);
    // Unlike in .gitignore, `docs/*` does not reach into the folders in docs.
    const depth = /^(?!.*\*\*).+\/\*$/.test(pattern) ? pattern.replace(/^\//, "").split("/").length : undefined;
    return {
      owner,
      fits: (name: string) => matcher.ignores(name) && (depth === undefined || name.split("/").length === depth),
    };
  });
  return (file) => {
    const name = path.relative(top, file).replaceAll(path.sep, "/");
    return rules.findLast(({ fits }) => fits(name))?.owner;
  };
}
