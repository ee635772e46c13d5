import type { ClaimView, Excerpt, Lines } from "../../api/knowledge.ts";
import { addressOf, lineRange, withQuery } from "../addresses.ts";
import { useApi } from "../api/hooks.ts";
import { NumberedLines } from "../code/code.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Loaded } from "../ui/states.tsx";
import { ClaimDetails } from "./standing.tsx";

export function ClaimDrawer({ claim, onClose }: { claim: ClaimView; onClose(): void }) {
  return (
    <Dialog label="Claim" look="drawer" onClose={onClose}>
      <ClaimDetails claim={claim} closing={{ onClick: onClose }} />
      <h3 class="label">{claim.state === "lapsed" ? "The cited code, as it is now" : "The cited lines"}</h3>
      {claim.citations.length === 0 && <p class="muted">It cites no lines.</p>}
      {claim.citations.map(({ isLost, ...lines }, index) =>
        isLost ? (
          <p key={index} class="muted">
            The lines that it cited in <a href={addressOf.source(lines.path)}>{lines.path}</a> are no longer there.
          </p>
        ) : (
          <Cited key={index} {...lines} />
        ),
      )}
    </Dialog>
  );
}

function Cited({ path, first, last }: Lines) {
  const excerpt = useApi<Excerpt>(withQuery("lines", { path, first, last }));
  const at = lineRange(first, last);
  return (
    <div class="card">
      <a class="card-head place" href={addressOf.source(path, { at })}>
        {path}:{at}
      </a>
      <Loaded from={excerpt}>{(data) => <NumberedLines excerpt={data} />}</Loaded>
    </div>
  );
}
