import { LockKeyhole } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLocation } from "preact-iso";
import { pulse, session } from "../api/live.ts";
import { useStore } from "../store.ts";
import { Tabs, View } from "../ui/view.tsx";

/** What the gateway's lists share. */
export function GatewayFrame({ title, children }: { title: string; children: ComponentChildren }) {
  const { path } = useLocation();
  const { pending, waiting } = useStore(pulse) ?? {};
  const tabs = [
    { label: "Servers", href: "/app/registry", count: pending },
    { label: "Toolsets", href: "/app/toolsets" },
    { label: "Waiting calls", href: "/app/waiting", count: waiting },
    { label: "Audit log", href: "/app/audit" },
    { label: "Usage", href: "/app/usage" },
    { label: "Your sign-ins", href: "/app/sign-ins" },
  ];
  return (
    <View title={title}>
      <h1>Registry</h1>
      <p class="lead">
        The tools that your agents may call. Each is off until it is enabled, and changes only by review.
      </p>
      <Tabs label="Registry" tabs={tabs.map((tab) => ({ ...tab, isCurrent: tab.href === path, isUrgent: true }))} />
      {children}
    </View>
  );
}

export function SignInNotice({ children }: { children: string }) {
  if (useStore(session)?.signed_in) return null;
  return (
    <p class="notice info">
      <LockKeyhole />
      <span>
        <a href="/app/account">Sign in</a> {children}
      </span>
    </p>
  );
}
