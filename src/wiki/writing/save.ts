import { groupBy } from "../../base/collections.ts";
import { withLock } from "../../base/lock.ts";
import { repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { type Anchor, Ledger, subjectOf } from "../claims/ledger.ts";
import { keyOf, withPlaces } from "../claims/parse.ts";
import { loadOutline } from "../facts/outline.ts";
import { contentWith, factsOf } from "../facts/page.ts";
import { sections } from "../facts/text.ts";
import { workspaceFacts } from "../facts/workspace.ts";
import { asText } from "../markdown.ts";
import type { Run } from "../run.ts";
import { WORKSPACE } from "../shelves/find.ts";
import type { PageContent } from "../shelves/format.ts";
import { OwnPages } from "../shelves/own-pages.ts";
import { wordingFor } from "../wording.ts";

/** A claim on its way into a generated page. */
export interface DraftClaim extends Omit<Anchor, "key" | "subject"> {
  text: string;
  /** The heading to put it under; empty for the lead. */
  section: string;
}

/** What a new page records of its making. A revision keeps what the page has. */
export interface Making {
  by: string;
  inputs: string;
  commit?: string;
}

/**
 * Puts claims into a module's page, above its facts; with none left it is a page of facts again.
 * False when a person has taken the page over in the meantime.
 */
export function saveClaims(
  run: Run,
  moduleId: string,
  claims: readonly DraftClaim[],
  making?: Making,
): Promise<boolean> {
  const ledger = Ledger.open(run.home);
  const lineOf = ({ text, spans }: DraftClaim) => withPlaces(text, spans);
  const anchors = claims.map((claim): Anchor => {
    const { text, section, ...anchor } = claim;
    return { ...anchor, key: keyOf(lineOf(claim)), subject: subjectOf(text, claim.spans) };
  });
  const save = (reading: Reading) => {
    const facts =
      moduleId === WORKSPACE
        ? workspaceFacts(reading)
        : factsOf(reading, loadOutline(reading, repoNameOf(moduleId)), moduleId);
    const title = moduleId === WORKSPACE ? wordingFor(reading.settings.wiki.language).workspace : asText(moduleId);
    const lead = claims.some(({ section }) => section === "")
      ? claims.filter(({ section }) => section === "")
      : claims.slice(0, 1);
    const rest = groupBy(
      claims.filter((claim) => !lead.includes(claim)),
      ({ section }) => section,
    );
    const below = sections(
      [...rest].map(([heading, members]) => [heading, members.map((claim) => `- ${lineOf(claim)}`)]),
    );
    const prose = `# ${title}\n\n${lead.map(lineOf).join("\n")}\n\n${below && `${below}\n`}`;
    return new OwnPages(reading).update(moduleId, (current): PageContent => {
      const made = making ?? current?.written;
      if (claims.length === 0 || !made) return contentWith(facts);
      const commit = making?.commit ?? current?.commit ?? facts.commit;
      return {
        source: facts.source,
        commit,
        written: { prose, by: made.by, inputs: made.inputs },
        facts: facts.belowProse,
      };
    });
  };
  // The anchors go first and the old ones last, so that whichever page a kill leaves has its own.
  ledger.anchor(moduleId, anchors);
  return withLock(run.home, "index", async () => {
    const isSaved = await run.read(save);
    if (isSaved)
      ledger.keepOnly(
        moduleId,
        anchors.map(({ key }) => key),
      );
    return isSaved;
  });
}
