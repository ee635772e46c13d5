import { useLayoutEffect } from "preact/hooks";
import { useLocation } from "preact-iso";
import type { ClaimView, Doc } from "../../api/knowledge.ts";
import { addressOfLink, withQuery } from "../addresses.ts";
import { CodeBlock } from "../code/code.tsx";
import { ClaimDrawer } from "./claim-drawer.tsx";
import { DiagramFigure } from "./diagram.tsx";
import { Prose, type Setting } from "./prose.tsx";
import { MarkFace, standingOf } from "./standing.tsx";

/** A document in the app. The claim that is open is part of the address. */
export function Article({ doc, claims = [] }: { doc: Doc; claims?: readonly ClaimView[] }) {
  const { path, query, route } = useLocation();
  const opened = claims.find(({ key }) => key === query.claim);
  const open = (claim?: string) => route(withQuery(path, { claim }), true);
  useLayoutEffect(() => {
    const heading = doc.headings.find(({ id }) => location.hash === `#${encodeURIComponent(id)}`);
    if (heading) document.getElementById(heading.id)?.scrollIntoView();
  }, [path]);

  const setting: Setting = {
    addressOf: addressOfLink,
    code: (text, language) =>
      language === "mermaid" ? <DiagramFigure text={text} /> : <CodeBlock text={text} language={language} />,
    mark(index) {
      const claim = claims[index];
      if (!claim) return null;
      const { tone, label } = standingOf(claim);
      return (
        <button type="button" class={`mark ${tone}`} title={label} aria-label={label} onClick={() => open(claim.key)}>
          <MarkFace claim={claim} />
        </button>
      );
    },
  };
  return (
    <>
      <Prose doc={doc} setting={setting} />
      {opened && <ClaimDrawer claim={opened} onClose={() => open()} />}
    </>
  );
}
