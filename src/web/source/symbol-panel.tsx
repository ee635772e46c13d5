import { Crosshair, Network, Route, StickyNote } from "lucide-preact";
import type { SymbolView } from "../../api/knowledge.ts";
import { addressOf, asToolTarget } from "../addresses.ts";
import type { Resource } from "../api/hooks.ts";
import { useHighlighted } from "../code/code.tsx";
import { languageOfPath, Preformatted } from "../code/tokens.tsx";
import { Panel } from "../ui/panel.tsx";
import { Loaded } from "../ui/states.tsx";
import { languageOf, WithCode } from "../ui/text.tsx";
import { Mentioned } from "./mentions.tsx";
import { Uses } from "./uses.tsx";

const RUNS = new Set(["function", "method", "constructor", "operation"]);

export function SymbolPanel({ symbol, closeHref }: { symbol: Resource<SymbolView>; closeHref: string }) {
  return (
    <Panel label="Symbol" title={symbol.data?.name ?? "Symbol"} kind={symbol.data?.kind} closeHref={closeHref}>
      <Loaded from={symbol}>{(data) => <About {...data} />}</Loaded>
    </Panel>
  );
}

function About({ target, kind, path, signature, doc, entry, callers, callees, mentions, totals }: SymbolView) {
  const lines = useHighlighted(signature, languageOfPath(path));
  const lists = [
    { title: "Used by", uses: callers, total: totals.callers, entry },
    { title: "Uses", uses: callees, total: totals.callees },
  ];
  return (
    <>
      <div class="code-block">
        <Preformatted lines={lines} />
      </div>
      {doc && (
        <p class="muted small clamped" lang={languageOf(doc)}>
          <WithCode text={doc} />
        </p>
      )}
      <p class="actions">
        <a class="button" href={addressOf.symbol({ path, target })}>
          <Crosshair /> Definition
        </a>
        <a class="button" href={addressOf.map({ open: target })}>
          <Network /> Map and impact
        </a>
        {RUNS.has(kind) && (
          <a class="button" href={addressOf.flow(target)}>
            <Route /> Flow
          </a>
        )}
        <a class="button" href={addressOf.notes(asToolTarget(target))}>
          <StickyNote /> Notes
        </a>
      </p>
      {lists.map(({ title, uses, total, entry: how }) => (
        <section key={title} aria-label={title}>
          <h3 class="label">
            {title} <span class="count">{total.toLocaleString("en")}</span>
          </h3>
          {how && <p class="muted small">A framework calls it: {how}</p>}
          <Uses uses={uses} symbol={target} />
          {total > uses.length && (
            <p class="muted small">These are {uses.length} of them. The map has them all, by folder.</p>
          )}
        </section>
      ))}
      <Mentioned mentions={mentions} symbol={target} />
    </>
  );
}
