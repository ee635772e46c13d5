import { BookOpen, FolderGit2, Network } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { useLocation, useRoute } from "preact-iso";
import type { FileView, FolderView, SourceView, SymbolView } from "../../api/knowledge.ts";
import { addressOf, addressOfLink, lastName, withQuery } from "../addresses.ts";
import { useApi } from "../api/hooks.ts";
import { KindIcon } from "../ui/kind-icon.tsx";
import { Empty, Loaded, Notes } from "../ui/states.tsx";
import { counted, languageOf } from "../ui/text.tsx";
import { Trail, View } from "../ui/view.tsx";
import { FileLines } from "./file-lines.tsx";
import { SymbolPanel } from "./symbol-panel.tsx";

const DEEPEST_INDENT = 3;

export function Source() {
  const { file: path = "" } = useRoute().params;
  const { query, route } = useLocation();
  const source = useApi<SourceView>(withQuery("source", { path }));
  const symbol = useApi<SymbolView>(query.symbol ? withQuery("symbol", { target: query.symbol }) : undefined);
  // With no line in the address, the definition is shown wherever it now stands.
  const at = query.at ?? (symbol.data?.path === path ? String(symbol.data.line) : undefined);
  useLayoutEffect(() => {
    if (source.data?.kind === "elsewhere") route(addressOfLink(source.data.to), true);
  }, [source.data]);

  const shown = source.data?.kind === "elsewhere" ? undefined : source.data;
  // The sidebar stays while the next file loads, so that the page does not jump.
  const outlined = shown ?? (source.error ? undefined : source.previous);
  const hasOutline = outlined?.kind === "file" && outlined.outline.length > 0;
  const segments = path ? path.split("/") : [];
  const steps = ["Source", ...segments].map((label, depth) => ({
    label,
    href: depth < segments.length ? addressOf.source(segments.slice(0, depth).join("/")) : undefined,
  }));
  return (
    <View
      title={lastName(path) || "Source"}
      width="full"
      sidebar={
        hasOutline ? { label: "Outline", content: <Outline file={outlined} current={query.symbol} /> } : undefined
      }
    >
      <div class="toolbar">
        <h1 class="unseen">{path || "Source"}</h1>
        <Trail steps={steps} />
        {shown?.kind === "file" && <span class="muted small wide-only">{counted(shown.lines.length, "line")}</span>}
        {shown?.module && (
          <a class="button" href={addressOf.page(shown.module)}>
            <BookOpen /> Wiki
          </a>
        )}
        <a class="button" href={addressOf.map({ open: path })}>
          <Network /> Map
        </a>
      </div>
      {shown?.kind === "file" && <Notes notes={shown.notes} />}
      <div class="bench">
        <Loaded from={source}>
          {(data) =>
            data.kind === "file" ? (
              <FileLines key={path} file={data} at={at} />
            ) : (
              data.kind === "folder" && <Folder key={path} {...data} />
            )
          }
        </Loaded>
        {query.symbol && <SymbolPanel symbol={symbol} closeHref={addressOf.source(path, { at })} />}
      </div>
    </View>
  );
}

function Outline({ file: { path, outline }, current }: { file: FileView; current?: string }) {
  return (
    <>
      <p class="label wide-only">Outline</p>
      {outline.map(({ name, kind, depth, target }) => (
        <a
          key={target}
          class={`side-link small depth-${Math.min(depth, DEEPEST_INDENT)}`}
          href={addressOf.symbol({ path, target })}
          aria-current={current === target ? "location" : undefined}
        >
          <KindIcon kind={kind} /> <span>{name}</span>
        </a>
      ))}
    </>
  );
}

function Folder({ path: folder, entries }: FolderView) {
  if (entries.length === 0) {
    return (
      <Empty title="No repository is indexed yet" Icon={FolderGit2}>
        <a href="/">How to begin</a>
      </Empty>
    );
  }
  const folderKind = folder === "" ? "repository" : "folder";
  return (
    <div class="folder">
      <div class="card named">
        {entries.map(({ path, files, lines, about = "" }) => (
          <a key={path} class="entry" href={addressOf.source(path)}>
            <KindIcon kind={lines === undefined ? folderKind : "file"} />
            <strong>{lastName(path)}</strong>
            <span lang={languageOf(about)}>{about}</span>
            <small>{lines === undefined ? counted(files ?? 0, "file") : counted(lines, "line")}</small>
          </a>
        ))}
      </div>
    </div>
  );
}
