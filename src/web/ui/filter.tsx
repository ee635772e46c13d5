import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

const SHOWN_AT_ONCE = 100;

export function matching<Item>(items: readonly Item[], filter: string, textOf: (item: Item) => string): Item[] {
  const words = filter.toLowerCase().split(/\s+/);
  return items.filter((item) => words.every((word) => textOf(item).toLowerCase().includes(word)));
}

export function Filter({ label, value, onChange }: { label: string; value: string; onChange(value: string): void }) {
  return (
    <input
      class="filter"
      type="search"
      aria-label={label}
      placeholder={label}
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}

/** A list that may be very long. `children` gives an item's `li`. */
export function Rows<Item>({ items, children }: { items: readonly Item[]; children(item: Item): ComponentChildren }) {
  const [most, setMost] = useState(SHOWN_AT_ONCE);
  return (
    <ul class="card rows">
      {items.slice(0, most).map(children)}
      {items.length === 0 && <li class="muted">None.</li>}
      {items.length > most && (
        <li>
          <button type="button" class="button" onClick={() => setMost(most * 3)}>
            Show more of {items.length.toLocaleString("en")}
          </button>
        </li>
      )}
    </ul>
  );
}
