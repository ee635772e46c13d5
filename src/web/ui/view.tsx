import { PanelLeft } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type LocationHook, useLocation } from "preact-iso";
import { focusContent, SkipToPanel } from "./focus.tsx";

export function useTitle(title: string | undefined): void {
  useEffect(() => {
    if (title) document.title = `${title} · loregate`;
  }, [title]);
}

interface ViewProps {
  title?: string;
  width?: "narrow" | "normal" | "full";
  /** On a phone it folds away behind a button with its label. */
  sidebar?: { label: string; content: ComponentChildren };
  children: ComponentChildren;
}

/** The frame of every view. */
export function View({ title, width = "normal", sidebar, children }: ViewProps) {
  const { url, wasPush } = useLocation() as LocationHook & { wasPush: boolean };
  const [openAt, setOpenAt] = useState<string>();
  const isOpen = openAt === url;
  useTitle(title);
  useEffect(() => void (wasPush && focusContent()), [url]);
  return (
    <div class="view">
      {sidebar && (
        <nav class="sidebar" aria-label={sidebar.label}>
          <button
            type="button"
            class="sidebar-toggle"
            aria-expanded={isOpen}
            onClick={() => setOpenAt(isOpen ? undefined : url)}
          >
            <PanelLeft /> {sidebar.label}
          </button>
          <div class="sidebar-content">{sidebar.content}</div>
        </nav>
      )}
      <main id="content" class={width} tabIndex={-1}>
        <SkipToPanel />
        {children}
      </main>
    </div>
  );
}

export interface Tab {
  label: string;
  href: string;
  isCurrent: boolean;
  count?: number;
  isUrgent?: boolean;
}

export function Tabs({ label, tabs }: { label: string; tabs: readonly Tab[] }) {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map(({ label: name, href, isCurrent, count, isUrgent }) => (
        <a key={name} href={href} aria-current={isCurrent ? "page" : undefined}>
          {name} {count ? <span class={isUrgent ? "count urgent" : "count"}>{count.toLocaleString("en")}</span> : null}
        </a>
      ))}
    </nav>
  );
}

export function Trail({ steps }: { steps: readonly { label: string; href?: string }[] }) {
  return (
    <nav class="trail" aria-label="Breadcrumbs">
      <ol>
        {steps.map(({ label, href }) => (
          <li key={href ?? label}>{href ? <a href={href}>{label}</a> : <span aria-current="page">{label}</span>}</li>
        ))}
      </ol>
    </nav>
  );
}
