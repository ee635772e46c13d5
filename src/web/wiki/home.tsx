import { ShieldAlert } from "lucide-preact";
import type { Overview } from "../../api/knowledge.ts";
import { addressOf } from "../addresses.ts";
import { useApi } from "../api/hooks.ts";
import { pulse } from "../api/live.ts";
import { IndexProgress } from "../status/progress.tsx";
import { useStore } from "../store.ts";
import { Command } from "../ui/copy.tsx";
import { Loaded } from "../ui/states.tsx";
import { counted } from "../ui/text.tsx";
import { useTitle } from "../ui/view.tsx";
import { Article } from "./article.tsx";
import { ModuleCards } from "./cards.tsx";
import { Provenance } from "./standing.tsx";

export function Home() {
  const overview = useApi<Overview>("wiki/overview");
  useTitle("Wiki");
  return (
    <Loaded from={overview}>
      {({ modules, page }) =>
        modules.length === 0 && !page ? (
          <FirstSteps />
        ) : (
          <>
            <h1>Your workspace</h1>
            <p class="lead">
              What your agents are told about{" "}
              {counted(
                modules.reduce((sum, { files }) => sum + files, 0),
                "file",
              )}{" "}
              in {counted(modules.length, "repository", "repositories")}.
            </p>
            <IndexProgress />
            <ToDecide />
            <ModuleCards modules={modules} addressOf={addressOf.page} />
            {page && (
              <article>
                <h2>About the workspace</h2>
                <Provenance page={page} />
                <Article doc={page.doc} claims={page.claims} />
              </article>
            )}
          </>
        )
      }
    </Loaded>
  );
}

function ToDecide() {
  const { pending = 0, waiting = 0 } = useStore(pulse) ?? {};
  if (pending + waiting === 0) return null;
  return (
    <p class="notice info">
      <ShieldAlert />
      <span>
        Waiting for you: {pending > 0 && <a href="/app/registry">{counted(pending, "change")} to review</a>}
        {pending > 0 && waiting > 0 && " and "}
        {waiting > 0 && <a href="/app/waiting">{counted(waiting, "call")} to confirm</a>}.
      </span>
    </p>
  );
}

function FirstSteps() {
  const isBuilding = useStore(pulse)?.index === "building";
  return (
    <div class="first-steps">
      <h1>{isBuilding ? "Reading your repositories" : "Welcome to loregate"}</h1>
      <p class="lead">
        {isBuilding ? "The wiki appears here as soon as it is ready." : "Nothing is indexed yet. Here is how to begin."}
      </p>
      <IndexProgress />
      <ol>
        <li>
          <h2>Add your repositories</h2>
          <p>Name one, or a folder that holds many. This page fills in by itself.</p>
          <Command text="loregate index ~/projects" />
        </li>
        <li>
          <h2>Connect your agent</h2>
          <p>
            <a href="/app/status">Status</a> has the set-up for Claude Desktop, Cursor, VS Code and Codex too.
          </p>
          <Command text="loregate connect claude-code --write" />
        </li>
        <li>
          <h2>Give it tools, if you like</h2>
          <p>This finds the APIs and MCP servers in your repositories. Each stays off until you enable it.</p>
          <Command text="loregate registry crawl" />
        </li>
      </ol>
    </div>
  );
}
