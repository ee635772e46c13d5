import { useLocation } from "preact-iso";

const TABS = { Code: "/app/map", System: "/app/system", Flows: "/app/flow", Names: "/app/names" };

/** The four ways to look at the graph. */
export function MapTabs() {
  const { path } = useLocation();
  return (
    <nav class="switcher" aria-label="Maps">
      {Object.entries(TABS).map(([label, href]) => (
        <a key={href} href={href} aria-current={href === path ? "page" : undefined}>
          {label}
        </a>
      ))}
    </nav>
  );
}
