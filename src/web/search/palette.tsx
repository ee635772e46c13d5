import { Search } from "lucide-preact";
import { useState } from "preact/hooks";
import type { SearchResults } from "../../api/knowledge.ts";
import { addressOf, withQuery } from "../addresses.ts";
import { useApi, useSettled } from "../api/hooks.ts";
import { Problem } from "../ui/states.tsx";
import { SearchBox } from "./box.tsx";
import { type Entry, hitEntry, namedEntries, toolEntries } from "./entries.ts";

const TYPING_PAUSE_MS = 120;
const PASSAGES_SHOWN = 5;

export function Palette({ onClose }: { onClose(): void }) {
  const [typed, setTyped] = useState("");
  const query = useSettled(typed.trim(), TYPING_PAUSE_MS);
  const found = useApi<SearchResults>(query ? withQuery("search", { q: query, limit: PASSAGES_SHOWN }) : undefined);
  const results = found.data ?? found.previous;
  // First, so that Enter means the same whether or not the results have arrived.
  const everything: Entry = {
    group: "",
    icon: Search,
    title: typed,
    detail: "All results",
    href: addressOf.search(typed),
  };
  const below = results ? [...namedEntries(results), ...results.hits.map(hitEntry), ...toolEntries(results)] : [];
  const entries = typed.trim() ? [everything, ...below] : [];
  const hint = found.data && below.length === 0 ? "Nothing was found." : "Type a name, an error message or a question.";
  return (
    <SearchBox label="Search code, wiki, decisions and tools" onType={setTyped} {...{ typed, entries, hint, onClose }}>
      <Problem error={found.error} />
    </SearchBox>
  );
}
