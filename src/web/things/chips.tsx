import type { Named } from "../../api/system.ts";
import { More } from "../ui/filter.tsx";

const SHOWN_FIRST = 60;

export function NameChips({ names, addressOf }: { names: readonly Named[]; addressOf(target: string): string }) {
  return (
    <div class="chips">
      <More items={names} first={SHOWN_FIRST}>
        {({ name, target }) => (
          <a key={target} href={addressOf(target)}>
            {name}
          </a>
        )}
      </More>
    </div>
  );
}
