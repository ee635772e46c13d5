import {
  Activity,
  BookOpen,
  CodeXml,
  FlaskConical,
  GitCompareArrows,
  Moon,
  Network,
  Plug,
  Sun,
  UserRound,
} from "lucide-preact";
import { useLocation } from "preact-iso";
import { pulse, session } from "../api/live.ts";
import { SearchButton } from "../search/box.tsx";
import { Palette } from "../search/palette.tsx";
import { useStore } from "../store.ts";
import { switchTheme, theme } from "../ui/theme.ts";

const SECTIONS = [
  { name: "Wiki", href: "/", Icon: BookOpen, views: ["", "wiki", "decisions", "notes"] },
  { name: "Map", href: "/app/map", Icon: Network, views: ["map", "system", "flow", "names"] },
  { name: "Source", href: "/app/source", Icon: CodeXml, views: ["source"] },
  { name: "Changes", href: "/app/changes", Icon: GitCompareArrows, views: ["changes"] },
  { name: "Playground", href: "/app/playground", Icon: FlaskConical, views: ["playground"] },
  {
    name: "Registry",
    href: "/app/registry",
    Icon: Plug,
    views: ["registry", "waiting", "audit", "usage", "toolsets", "sign-ins"],
  },
  { name: "Status", href: "/app/status", Icon: Activity, views: ["status"] },
];

export function Header() {
  const view = useLocation().path.split("/")[2] ?? "";
  const beat = useStore(pulse);
  const current = useStore(session);
  const isDark = useStore(theme) === "dark";
  const toDecide = (beat?.pending ?? 0) + (beat?.waiting ?? 0);
  const who = current?.signed_in ? current.caller?.id.replace(/^\w+:@?/, "") : "Sign in";
  return (
    <header class="header">
      <a class="brand" href="/">
        <img src="/app/static/icon.svg" alt="" width="24" height="24" />
        loregate
      </a>
      <nav class="sections" aria-label="Sections">
        {SECTIONS.map(({ name, href, Icon, views }) => (
          <a key={name} href={href} aria-current={views.includes(view) ? "page" : undefined}>
            <Icon />
            {name}
            {name === "Registry" && toDecide > 0 && (
              <span class="count urgent">
                {toDecide}
                <span class="unseen"> to decide</span>
              </span>
            )}
            {name === "Status" && beat && beat.index !== "ready" && (
              <span
                class={`beacon ${beat.index}`}
                role="img"
                aria-label={beat.index}
                title={`The index is ${beat.index}`}
              />
            )}
          </a>
        ))}
      </nav>
      {current?.caller && <SearchButton Opens={Palette} />}
      <button
        type="button"
        class="icon-button"
        onClick={switchTheme}
        aria-label={`Use the ${isDark ? "light" : "dark"} theme`}
      >
        {isDark ? <Sun /> : <Moon />}
      </button>
      <a class="account" href="/app/account">
        <UserRound />
        <span>{who}</span>
      </a>
    </header>
  );
}
