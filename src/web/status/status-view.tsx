import { useState } from "preact/hooks";
import type { FileNote, RepoStatus, StatusView } from "../../api/knowledge.ts";
import { addressOf } from "../addresses.ts";
import { isConnected } from "../api/client.ts";
import { useApi } from "../api/hooks.ts";
import { pulse } from "../api/live.ts";
import { useStore } from "../store.ts";
import { Command } from "../ui/copy.tsx";
import { Figures } from "../ui/figures.tsx";
import { Filter, matching, Rows } from "../ui/filter.tsx";
import { Loaded, Notes } from "../ui/states.tsx";
import { counted, Time } from "../ui/text.tsx";
import { View } from "../ui/view.tsx";
import { Backends } from "./backends.tsx";
import { Clients } from "./clients.tsx";
import { IndexProgress } from "./progress.tsx";

const INDEX = {
  ready: "The index is up to date, and follows your edits.",
  building: "The index is being built. Answers may be incomplete until it is ready.",
  degraded: "A part of the index is missing, so answers may be incomplete.",
};
const SILENT = "loregate does not answer, so the index may be behind. This is what it last said.";
const STATE_TONES = { ready: "good", behind: "warn", "not indexed": "plain", missing: "bad" };

export function Status() {
  const status = useApi<StatusView>("status");
  const index = useStore(pulse)?.index;
  const isAnswering = useStore(isConnected);
  return (
    <View title="Status">
      <h1>Status</h1>
      <p class="lead">{isAnswering ? index && INDEX[index] : SILENT}</p>
      <IndexProgress />
      <Loaded from={status}>
        {(data) => (
          <>
            {data.index !== "building" && <Notes notes={data.notes} />}
            <Totals {...data} />
            <h2>Repositories</h2>
            <div class="stack">
              {data.repos.length > 0 ? (
                <Repositories repos={data.repos} />
              ) : (
                <Command text="loregate index ~/projects" />
              )}
              <FileNotes files={data.skipped} what="skipped" />
              <FileNotes files={data.problems} what="indexed in part" />
            </div>
            <h2>Backends</h2>
            <Backends backends={data.backends} />
            <h2>Connect an agent</h2>
            <Clients clients={data.clients} />
            <p class="muted small version">loregate {data.version}</p>
          </>
        )}
      </Loaded>
    </View>
  );
}

function Totals({ repos, claims: { pages, tiers, lapsed, contradicted } }: StatusView) {
  const total = (figure: "files" | "symbols" | "edges") => repos.reduce((sum, repo) => sum + repo[figure], 0);
  const ofClaims = {
    "Verified claims": tiers.local + tiers.haiku + tiers.sonnet,
    "Lapsed claims": lapsed,
    Contradicted: contradicted,
  };
  const figures = {
    Files: total("files"),
    Symbols: total("symbols"),
    Edges: total("edges"),
    ...(pages > 0 && ofClaims),
  };
  return <Figures counts={figures} />;
}

function Repositories({ repos }: { repos: readonly RepoStatus[] }) {
  return (
    <table class="card records">
      <thead>
        <tr>
          <th>Repository</th>
          <th>State</th>
          <th>Commit</th>
          <th class="align-right">Files</th>
          <th class="align-right">Symbols</th>
          <th class="align-right">Checked</th>
        </tr>
      </thead>
      <tbody>
        {repos.map(({ name, path, state, commit, dirty, files, symbols, checked, problem }) => (
          <tr key={name}>
            <td class="main">
              <p class="row-head">
                <a href={addressOf.source(name)}>{name}</a> <span class="place">{path}</span>
              </p>
              {problem && <p class="toned bad small">{problem}</p>}
            </td>
            <td>
              <span class={`dotted ${STATE_TONES[state]}`}>{state}</span>
            </td>
            <td class="place">
              {commit?.slice(0, 7) ?? (checked && "no git")}
              {dirty && " + edits"}
            </td>
            <td class="align-right" data-unit="files">
              {files.toLocaleString("en")}
            </td>
            <td class="align-right" data-unit="symbols">
              {symbols.toLocaleString("en")}
            </td>
            <td class="align-right muted">{checked && <Time iso={checked} />}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function FileNotes({ files, what }: { files: readonly FileNote[]; what: string }) {
  const [filter, setFilter] = useState("");
  if (files.length === 0) return null;
  return (
    <details>
      <summary>
        {counted(files.length, "file")} {what}
      </summary>
      <div class="stack">
        <Filter label={`Filter the files ${what}`} value={filter} onChange={setFilter} />
        <Rows items={matching(files, filter, ({ path, reason }) => `${path} ${reason}`)}>
          {({ path, reason }) => (
            <li key={path} class="row-head">
              <span class="place">{path}</span> <span class="small pushed">{reason}</span>
            </li>
          )}
        </Rows>
      </div>
    </details>
  );
}
