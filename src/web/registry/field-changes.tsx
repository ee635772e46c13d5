import type { PendingChange } from "../../api/gateway.ts";
import { Revealed } from "../ui/text.tsx";
import { SideBySide } from "./side-by-side.tsx";

interface FieldChangesProps extends Pick<PendingChange, "fields"> {
  /** What the two sides are, such as "as approved". */
  sides: [before: string, after: string];
}

export function FieldChanges({ fields, sides }: FieldChangesProps) {
  return fields.map(({ field, before, after, hidden_by: hiddenBy }) => (
    <div key={field}>
      <p class="diff-head label">
        <span>
          {field}
          <span>, {sides[0]}</span>
        </span>
        <span>
          {field}, {sides[1]}
        </span>
      </p>
      <SideBySide before={before} after={after} />
      {hiddenBy && (
        <p class="padded muted small">
          Whatever you decide, the owner's edit stays in force: <Revealed text={hiddenBy} />
        </p>
      )}
    </div>
  ));
}
