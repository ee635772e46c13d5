// The search box, as the app and the exported site both have it.

import { Search } from "lucide-preact";
import type { ComponentChildren, FunctionComponent } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Dialog } from "../ui/dialog.tsx";
import { isTyping } from "../ui/focus.tsx";
import type { Entry } from "./entries.ts";
import { EntryFace } from "./entry-face.tsx";

export function SearchButton({ Opens }: { Opens: FunctionComponent<{ onClose(): void }> }) {
  const [isOpen, setOpen] = useState(false);
  useLayoutEffect(() => {
    function openOnShortcut(event: KeyboardEvent): void {
      if (event.ctrlKey || event.metaKey ? event.key !== "k" : event.key !== "/" || isTyping(event)) return;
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
      {isOpen && <Opens onClose={() => setOpen(false)} />}
    </>
  );
}

interface SearchBoxProps {
  label: string;
  typed: string;
  onType(typed: string): void;
  entries: readonly Entry[];
  hint: string;
  onClose(): void;
  children?: ComponentChildren;
}

export function SearchBox({ label, typed, onType, entries, hint, onClose, children }: SearchBoxProps) {
  const [active, setActive] = useState(0);
  const activeElement = () => document.getElementById(`entry-${active}`) ?? document.getElementById("entry-0");
  useLayoutEffect(() => void activeElement()?.scrollIntoView({ block: "nearest" }), [active]);

  function onKeyDown(event: KeyboardEvent): void {
    // While Korean or Japanese is being composed, these keys belong to the input method.
    if (event.isComposing || entries.length === 0 || !["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Enter") activeElement()?.click();
    else setActive((active + (event.key === "ArrowDown" ? 1 : entries.length - 1)) % entries.length);
  }

  return (
    <Dialog label="Search" look="palette" onClose={onClose}>
      <div class="palette-input">
        <Search />
        <input
          role="combobox"
          aria-label={label}
          aria-expanded={entries.length > 0}
          aria-controls="entries"
          aria-activedescendant={entries[active] && `entry-${active}`}
          placeholder={label}
          autocomplete="off"
          spellcheck={false}
          value={typed}
          onKeyDown={onKeyDown}
          onInput={(event) => {
            onType(event.currentTarget.value);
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
      {children}
      <p class="palette-foot">
        {hint}
        <span>
          <kbd>↑</kbd> <kbd>↓</kbd> choose <kbd>Enter</kbd> open <kbd>Esc</kbd> close
        </span>
      </p>
    </Dialog>
  );
}
