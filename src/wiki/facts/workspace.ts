import { connectionOf } from "../../graph/connection.ts";
import type { Reading } from "../../graph/reading.ts";
import { WORKSPACE } from "../shelves/find.ts";
import { wordingFor } from "../wording.ts";
import { flowchartOf } from "./diagram.ts";
import type { Facts } from "./page.ts";
import { sections } from "./text.ts";

/** What stands below the prose on the workspace's page. It has no page of facts: the list of modules is that. */
export function workspaceFacts({ catalog, settings }: Reading): Facts {
  const repos = connectionOf(catalog).tuples<[string, string[]]>("id, json(depends_on)", "modules WHERE id = repo");
  const arrows = repos.flatMap(([id, others]) => others.map((other) => [id, other] as const));
  const diagram = [wordingFor(settings.wiki.language).diagram, flowchartOf(WORKSPACE, arrows)] as const;
  return {
    source: WORKSPACE,
    commit: "worktree",
    lead: "",
    sections: sections([diagram]),
    belowProse: sections([diagram]),
  };
}
