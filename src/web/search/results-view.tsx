import { SearchX } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useLocation } from "preact-iso";
import type { SearchHit, SearchResults } from "../../api/knowledge.ts";
import { addressOf, withQuery } from "../addresses.ts";
import { useApi } from "../api/hooks.ts";
import { NumberedLines } from "../code/code.tsx";
import { Empty, Loaded, Notes } from "../ui/states.tsx";
import { Tabs, View } from "../ui/view.tsx";
import { type Entry, hitEntry, namedEntries, toolEntries } from "./entries.ts";
import { EntryFace } from "./entry-face.tsx";

const SOURCES = {
  Everything: undefined,
  Code: "code",
  Docs: "docs",
  Wiki: "wiki",
  Decisions: "decisions",
  Tools: "tools",
};
const LINES_SHOWN = 8;
const MOST_WORDS = 12;

export function Results() {
  const { query, path, route } = useLocation();
  const { q = "", in: source, limit } = query;
  const found = useApi<SearchResults>(q.trim() ? withQuery("search", { q, in: source, limit }) : undefined);
  // The results stay while more of them load, so that the page keeps its place.
  const shown = { ...found, data: found.data ?? (limit && !found.error ? found.previous : undefined) };
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (field.current) field.current.value = q;
  }, [q]);
  function searchAgain(event: Event): void {
    event.preventDefault();
    route(addressOf.search(field.current?.value ?? "", source));
  }
  return (
    <View title={q || "Search"}>
      <h1 class="unseen">Search</h1>
      <form class="search-form" onSubmit={searchAgain}>
        <input ref={field} name="q" type="search" aria-label="Search for" />
        <button type="submit" class="button primary">
          Search
        </button>
      </form>
      <Tabs
        label="Where to search"
        tabs={Object.entries(SOURCES).map(([label, one]) => ({
          label,
          href: addressOf.search(q, one),
          isCurrent: one === source,
        }))}
      />
      {q.trim() && <Loaded from={shown}>{(results) => <Found results={results} query={q} />}</Loaded>}
      {shown.data?.more && (
        <p class="more">
          <button
            type="button"
            class="button"
            onClick={() => route(withQuery(path, { ...query, limit: shown.data?.more }), true)}
          >
            Show more
          </button>
        </p>
      )}
    </View>
  );
}

function Found({ results, query }: { results: SearchResults; query: string }) {
  const named = [...namedEntries(results), ...toolEntries(results)];
  const words = (query.match(/[\p{L}\p{N}_]+/gu) ?? []).filter(
    (word) => !/^(\w{1,2}|the|and|for|how|are)$/i.test(word),
  );
  const wanted = new RegExp(`(${words.slice(0, MOST_WORDS).join("|") || "(?!)"})`, "iu");
  return (
    <div class="stack">
      <Notes notes={results.notes} />
      {named.length > 0 && (
        <div class="card named">
          {named.map((entry) => (
            <EntryLink key={entry.href} entry={entry} />
          ))}
        </div>
      )}
      {results.hits.map((hit) => (
        <Hit key={`${hit.path}:${hit.first}`} hit={hit} wanted={wanted} />
      ))}
      {named.length + results.hits.length === 0 && (
        <Empty title="Nothing was found" Icon={SearchX}>
          <p>Try other words, or a part of a name.</p>
        </Empty>
      )}
    </div>
  );
}

function EntryLink({ entry }: { entry: Entry }) {
  return (
    <a class="entry" href={entry.href}>
      <EntryFace entry={entry} />
    </a>
  );
}

/** The lines of a passage in which the query's words stand closest together. */
function Hit({ hit, wanted }: { hit: SearchHit; wanted: RegExp }) {
  const matches = hit.lines.map((line) => line.split(wanted).length - 1);
  const sums = matches.map((own, from) => own && matches.slice(from, from + LINES_SHOWN - 1).reduce((a, b) => a + b));
  const from = Math.max(0, Math.min(sums.indexOf(Math.max(...sums)) - 1, hit.lines.length - LINES_SHOWN));
  const marked = (text: string) =>
    text.split(wanted).map((piece, index) => (index % 2 === 0 ? piece : <mark key={piece}>{piece}</mark>));
  return (
    <div class="card hit">
      <EntryLink entry={hitEntry(hit)} />
      <NumberedLines excerpt={hit} shown={[from, from + LINES_SHOWN]} decorate={marked} />
    </div>
  );
}
