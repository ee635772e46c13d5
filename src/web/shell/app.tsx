import type { FunctionComponent } from "preact";
import { useErrorBoundary, useLayoutEffect } from "preact/hooks";
import { LocationProvider, Route, Router, useLocation } from "preact-iso";
import { ApiError } from "../api/client.ts";
import { keepTakingPulse, session, visit } from "../api/live.ts";
import { moduleHook } from "../api/modules.ts";
import { useStore } from "../store.ts";
import { Empty, Loading, Problem } from "../ui/states.tsx";
import { View } from "../ui/view.tsx";
import { WikiView } from "../wiki/wiki-view.tsx";
import { Account } from "./account.tsx";
import { Banners } from "./banners.tsx";
import { Header } from "./header.tsx";

function onDemand(load: () => Promise<FunctionComponent>): FunctionComponent {
  const useView = moduleHook(load);
  return () => {
    const Loaded = useView() ?? Awaited;
    return Loaded === "failed" ? <Unavailable /> : <Loaded />;
  };
}
const registry = (view: keyof typeof import("../registry/views.ts")) =>
  onDemand(async () => (await import("../registry/views.ts"))[view]);
const gateway = (view: keyof typeof import("../gateway/views.ts")) =>
  onDemand(async () => (await import("../gateway/views.ts"))[view]);

const ROUTES = Object.entries({
  "/": WikiView,
  "/app": WikiView,
  "/app/wiki/:id*": WikiView,
  "/app/decisions/:record*": WikiView,
  "/app/notes": WikiView,
  "/app/map": onDemand(async () => (await import("../map/map-view.tsx")).CodeMap),
  "/app/system": onDemand(async () => (await import("../system/system-view.tsx")).SystemMap),
  "/app/flow": onDemand(async () => (await import("../flow/flow-view.tsx")).Flows),
  "/app/names": onDemand(async () => (await import("../things/things-view.tsx")).Names),
  "/app/changes": onDemand(async () => (await import("../changes/changes-view.tsx")).Changes),
  "/app/source/:file*": onDemand(async () => (await import("../source/source-view.tsx")).Source),
  "/app/search": onDemand(async () => (await import("../search/results-view.tsx")).Results),
  "/app/playground/:tool?": onDemand(async () => (await import("../playground/playground-view.tsx")).Playground),
  "/app/registry": registry("Servers"),
  "/app/registry/:server": registry("Server"),
  "/app/registry/:server/:tool": registry("Tool"),
  "/app/waiting": registry("Waiting"),
  "/app/audit": registry("Audit"),
  "/app/usage": gateway("Usage"),
  "/app/toolsets": gateway("Toolsets"),
  "/app/sign-ins": gateway("SignIns"),
  "/app/status": onDemand(async () => (await import("../status/status-view.tsx")).Status),
  "/app/account": Account,
});

export function App() {
  useLayoutEffect(() => void keepTakingPulse(), []);
  return (
    <LocationProvider scope={/^\/(app\b|$|\?)/}>
      <a class="skip" href="#content">
        Skip to the content
      </a>
      <Header />
      <Banners />
      <Views />
    </LocationProvider>
  );
}

function Views() {
  const current = useStore(session);
  const currentVisit = useStore(visit);
  const { url } = useLocation();
  const [failure, forget] = useErrorBoundary();
  useLayoutEffect(forget, [url]);
  if (failure) return failure instanceof URIError ? <NotFound /> : <Unavailable />;
  if (!current) return null;
  if (!current.caller) return <Account />;
  return (
    <Router key={currentVisit}>
      {[
        ...ROUTES.map(([path, component]) => <Route key={path} path={path} component={component} />),
        <Route key="other" default component={NotFound} />,
      ]}
    </Router>
  );
}

function Awaited() {
  return (
    <View>
      <Loading />
    </View>
  );
}

function Unavailable() {
  const hint = "loregate may have been stopped or updated since this page was opened.";
  return (
    <View title="Something went wrong">
      <Problem
        error={new ApiError("internal", "This view could not be shown.", hint)}
        retry={() => location.reload()}
      />
    </View>
  );
}

function NotFound() {
  return (
    <View title="Not found">
      <Empty title="There is nothing at this address" level={1}>
        <a href="/">Go to the wiki</a>
      </Empty>
    </View>
  );
}
