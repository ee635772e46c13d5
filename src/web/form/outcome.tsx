import type { ComponentChildren } from "preact";
import { type Field, type Typed, textOf } from "./fields.ts";

interface OutcomeProps {
  fields: readonly Field[];
  sent: Typed;
  typed: Typed;
  children: ComponentChildren;
}

/** What came of a call. It folds away once the form says something else than was sent. */
export function Outcome({ fields, sent, typed, children }: OutcomeProps) {
  if (fields.every(({ name }) => textOf(sent, name) === textOf(typed, name))) return children;
  return (
    <details>
      <summary class="label">The answer to the earlier arguments</summary>
      <div class="stack">{children}</div>
    </details>
  );
}
