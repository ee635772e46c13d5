import { Search } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import { addressOf, withQuery } from "../addresses.ts";
import { useApi, useSettled } from "../api/hooks.ts";
import type { SearchResults } from "../api/knowledge.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Problem } from "../ui/states.tsx";
import { type Entry, hitEntry, namedEntries, toolEntries } from "./entries.ts";
import { EntryFace } from "./entry-face.tsx";

const TYPING_PAUSE_MS = 120;
const PASSAGES_SHOWN = 5;

export function SearchButton() {
  const [isOpen, setOpen] = useState(false);
  useLayoutEffect(() => {
    function openOnShortcut(event: KeyboardEvent): void {
      const isTyping =
        event.target instanceof Element && event.target.matches("input:not([type=checkbox]), textarea, select");
      if (event.ctrlKey || event.metaKey ? event.key !== "k" : event.key !== "/" || isTyping) return;
      event.preventDefault();
      setOpen(true);
    }
    addEventListener("keydown", openOnShortcut);
    return () => removeEventListener("keydown", openOnShortcut);
  }, []);
  return (
    <>
      <button
        type="button"
        class="search-button"
        aria-label="Search"
        aria-keyshortcuts="/ Control+K"
        onClick={() => setOpen(true)}
      >
        <Search /> <span>Search</span> <kbd>/</kbd>
      </button>
      {isOpen && <Palette onClose={() => setOpen(false)} />}
    </>
  );
}

function Palette({ onClose }: { onClose(): void }) {
  const { route } = useLocation();
  const [typed, setTyped] = useState("");
  const [active, setActive] = useState(0);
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
  useLayoutEffect(() => document.getElementById(`entry-${active}`)?.scrollIntoView({ block: "nearest" }), [active]);

  function onKeyDown(event: KeyboardEvent): void {
    // While Korean or Japanese is being composed, these keys belong to the input method.
    if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
    event.preventDefault();
    const chosen = entries[active] ?? entries[0];
    if (!chosen) return;
    if (event.key !== "Enter")
      setActive((active + (event.key === "ArrowDown" ? 1 : entries.length - 1)) % entries.length);
    else {
      onClose();
      route(chosen.href);
    }
  }

  return (
    <Dialog label="Search" look="palette" onClose={onClose}>
      <div class="palette-input">
        <Search />
        <input
          role="combobox"
          aria-label="Search code, wiki, decisions and tools"
          aria-expanded={entries.length > 0}
          aria-controls="entries"
          aria-activedescendant={entries[active] && `entry-${active}`}
          placeholder="Search code, wiki, decisions and tools"
          autocomplete="off"
          spellcheck={false}
          value={typed}
          onKeyDown={onKeyDown}
          onInput={(event) => {
            setTyped(event.currentTarget.value);
            setActive(0);
          }}
        />
      </div>
      <div id="entries" class="entries" role="listbox" aria-label="Results" hidden={entries.length === 0}>
        {entries.map((entry, index) => (
          <a
            key={`${entry.group} ${entry.href}`}
            id={`entry-${index}`}
            class="entry"
            role="option"
            aria-selected={index === active}
            data-group={entry.group && entry.group !== entries[index - 1]?.group ? entry.group : undefined}
            href={entry.href}
            tabIndex={-1}
            onClick={onClose}
          >
            <EntryFace entry={entry} />
          </a>
        ))}
      </div>
      <Problem error={found.error} />
      <p class="palette-foot">
        {found.data && below.length === 0 ? "Nothing was found." : "Type a name, an error message or a question."}
        <span>
          <kbd>↑</kbd> <kbd>↓</kbd> choose <kbd>Enter</kbd> open <kbd>Esc</kbd> close
        </span>
      </p>
    </Dialog>
  );
}
