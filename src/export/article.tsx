import type { ClaimView, Doc } from "../api/knowledge.ts";
import { placeOf } from "../graph/model.ts";
import { addressOfLink } from "../web/addresses.ts";
import { highlight } from "../web/code/highlight.ts";
import { Preformatted, plainLines } from "../web/code/tokens.tsx";
import { Prose, type Setting } from "../web/wiki/prose.tsx";
import { ClaimDetails, MarkFace, standingOf } from "../web/wiki/standing.tsx";
import type { Site } from "./frame.tsx";

/** A document of the exported site, which holds no source: a claim names the lines that it cites, and shows none. */
export function Article({ site, doc, claims = [] }: { site: Site; doc: Doc; claims?: readonly ClaimView[] }) {
  const setting: Setting = {
    addressOf(link) {
      if (link.kind === "page") return site.page(link.id);
      if (link.kind === "decision") return site.decision(link.path);
      return link.kind === "anchor" || link.kind === "external" ? addressOfLink(link) : undefined;
    },
    code: (text, language) => <Code site={site} text={text} language={language} />,
    mark(index) {
      const claim = claims[index];
      if (!claim) return null;
      const { tone, label } = standingOf(claim);
      return (
        <button type="button" class={`mark ${tone}`} title={label} aria-label={label} popovertarget={`claim.${index}`}>
          <MarkFace claim={claim} />
        </button>
      );
    },
  };
  return (
    <>
      <Prose doc={doc} setting={setting} />
      {claims.map((claim, index) => (
        <ClaimCard key={claim.text} id={`claim.${index}`} claim={claim} />
      ))}
    </>
  );
}

function Code({ site, text, language }: { site: Site; text: string; language: string }) {
  const diagram = language === "mermaid" ? site.diagrams.get(text) : undefined;
  const block = (
    <div class="code-block">
      <Preformatted lines={highlight(text, language) ?? plainLines(text)} />
    </div>
  );
  if (!diagram) return block;
  return (
    <figure class="diagram">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it */}
      <div class="scrolls" tabIndex={0}>
        <picture>
          <source media="(prefers-color-scheme: dark)" srcset={diagram.dark.src} />
          <img {...diagram.light} alt="Diagram; its text follows" />
        </picture>
      </div>
      <details>
        <summary>Mermaid text</summary>
        {block}
      </details>
    </figure>
  );
}

function ClaimCard({ id, claim }: { id: string; claim: ClaimView }) {
  return (
    <dialog id={id} class="claim" popover="auto" aria-label="Claim">
      <div class="stack padded">
        <ClaimDetails claim={claim} closing={{ popovertarget: id }} />
        <p class="place as-written">
          {claim.citations
            .map(({ path, first, last, isLost }) =>
              isLost ? `${path}, in lines that are gone` : placeOf(path, first, last),
            )
            .join("\n")}
        </p>
      </div>
    </dialog>
  );
}
