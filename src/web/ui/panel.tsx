import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { KindIcon } from "./kind-icon.tsx";

interface PanelProps {
  label: string;
  title: string;
  kind?: string;
  closeHref?: string;
  children: ComponentChildren;
}

/** Stands beside the map or the source, and on a phone under it. */
export function Panel({ label, title, kind, closeHref, children }: PanelProps) {
  return (
    <section class="panel" aria-label={label} tabIndex={-1}>
      <div class="panel-head">
        <h2>
          {kind && <KindIcon kind={kind} />} {title}
        </h2>
        {closeHref && (
          <a class="icon-button" href={closeHref} aria-label="Close">
            <X />
          </a>
        )}
      </div>
      {children}
    </section>
  );
}
