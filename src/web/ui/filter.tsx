import type { ComponentChildren, FunctionComponent } from "preact";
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

interface MoreProps<Item> {
  items: readonly Item[];
  first: number;
  /** What holds the button, among the items. */
  Holder?: "li" | "p" | FunctionComponent<{ class: string }>;
  children(item: Item): ComponentChildren;
}

/** The first items of a list, and a way to all the others. */
export function More<Item>({ items, first, Holder = "p", children }: MoreProps<Item>) {
  const [most, setMost] = useState(first);
  return (
    <>
      {items.slice(0, most).map(children)}
      {items.length > most && (
        <Holder class="more">
          <button type="button" class="button" onClick={() => setMost(most * 3)}>
            Show more of {items.length.toLocaleString("en")}
          </button>
        </Holder>
      )}
    </>
  );
}

/** A list that may be very long. `children` gives an item's `li`. */
export function Rows<Item>({ items, children }: Pick<MoreProps<Item>, "items" | "children">) {
  return (
    <ul class="card rows">
      <More items={items} first={SHOWN_AT_ONCE} Holder="li">
        {children}
      </More>
      {items.length === 0 && <li class="muted">None.</li>}
    </ul>
  );
}
