import type { Use } from "../../api/knowledge.ts";
import { addressOf } from "../addresses.ts";
import { More } from "../ui/filter.tsx";
import { Place } from "../ui/text.tsx";

const USES_SHOWN = 40;

/** `symbol` stays open beside the source, so that its uses can be gone through one by one. */
export function Uses({ uses, symbol, first = USES_SHOWN }: { uses: readonly Use[]; symbol?: string; first?: number }) {
  return (
    <div class="uses">
      <More items={uses} first={first}>
        {({ kind, symbol: name, path, line, possible, text, target }) => (
          <a
            key={`${path}:${line} ${kind} ${name}`}
            href={target ? addressOf.symbol({ path, target }) : addressOf.source(path, { at: line, symbol })}
          >
            <strong>
              {name} <small>{possible ? `possibly ${kind}` : kind}</small>
            </strong>
            {text && <code>{text}</code>}
            <small>
              <Place text={`${path}:${line}`} />
            </small>
          </a>
        )}
      </More>
    </div>
  );
}
