import { existsSync } from "node:fs";
import path from "node:path";
import { expandTilde, type Home } from "../base/home.ts";
import type { Settings } from "../base/settings/schema.ts";

/** The name of the home's own wiki. No repository gets a name that starts like this. */
export const OWN_WIKI = "wiki-output";

export interface WikiRoot {
  name: string;
  /** The folder that holds `private/`. The home's own may not exist yet. */
  root: string;
}

export function ownWikiFolder(home: Home, settings: Settings): string {
  return path.resolve(home.root, expandTilde(settings.wiki.dir));
}

/** The home's wiki, then the included ones in the order of the settings. */
export function wikiRoots(home: Home, settings: Settings): WikiRoot[] {
  const included = settings.wiki.include.map((folder) => wikiFolderAt(path.resolve(home.root, expandTilde(folder))));
  return [...new Set([ownWikiFolder(home, settings), ...included])].map((root, index) => ({
    name: index === 0 ? OWN_WIKI : `${OWN_WIKI}-${index + 1}`,
    root,
  }));
}

/** The folder that holds `private/`, given that folder, its parent, or `private/` itself. */
function wikiFolderAt(folder: string): string {
  const holder = [folder, path.join(folder, OWN_WIKI)].find((candidate) => existsSync(path.join(candidate, "private")));
  return holder ?? (path.basename(folder) === "private" ? path.dirname(folder) : folder);
}

const NUMBERED_RECORD = /(?:^|\/)\d{3,}-[^/]*\.md$/i;
const DECISION_FOLDER =
  /(?:^|\/)(?:\.?adrs?|madr|decisions|(?:architectur(?:e|al)[-_ ]|design[-_ ])?decision[-_ ](?:records?|logs?)|(?:architectur(?:e|al)|design)[-_ ]decisions)\//i;
const RECORD_TEXT = /\.(?:md|markdown|mdx|rst|adoc|asciidoc)$/i;
const NO_RECORD = /(?:^|\/)(?:readme|_?index|toc|(?:[^/]*[-_])?template(?:[-_](?:bare|minimal|full))*)(?:\.[\w-]+)+$/i;
const ADR_NAME = /(?:^|\/)adr[-_]?\d+[^/]*$/i;

/** Whether a file is a wiki's page or a decision record, by its path inside a repository or a wiki's folder. */
export function sourceOfPath(pathInRoot: string, rootKind: "repository" | "wiki"): "wiki" | "decisions" | undefined {
  if (!RECORD_TEXT.test(pathInRoot)) return undefined;
  if (pathInRoot.startsWith(rootKind === "wiki" ? "private/" : `${OWN_WIKI}/private/`)) {
    return NUMBERED_RECORD.test(pathInRoot) ? "decisions" : "wiki";
  }
  const isRecord = ADR_NAME.test(pathInRoot) || (DECISION_FOLDER.test(pathInRoot) && !NO_RECORD.test(pathInRoot));
  return isRecord ? "decisions" : undefined;
}
