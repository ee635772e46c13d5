import { RotateCw, ScrollText } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { LogLine } from "../../api/usage.ts";
import { useAction, useApi } from "../api/hooks.ts";
import { DecideButton } from "../ui/decide.tsx";
import { Empty, Loaded, Problem } from "../ui/states.tsx";
import { Revealed } from "../ui/text.tsx";
import { change } from "./changes.ts";

/** The pulse does not tell of new lines. */
const FOLLOW_MS = 3000;

export function ServerLog({ server }: { server: string }) {
  const log = useApi<LogLine[]>(`registry/${encodeURIComponent(server)}/log`, "gateway");
  useEffect(() => {
    const timer = setInterval(() => document.hidden || log.retry(), FOLLOW_MS);
    return () => clearInterval(timer);
  }, []);
  const action = useAction();
  const [isRestarted, setRestarted] = useState(false);
  const restart = async () => setRestarted(await action.run(() => change(server, "restart", {})));
  return (
    <div class="stack">
      <div class="actions">
        <span class="muted">What its command last wrote to standard error, with secrets masked.</span>
        <DecideButton class="button pushed" about={server} busy={action.busy} onDecide={restart}>
          <RotateCw /> Restart
        </DecideButton>
      </div>
      <Problem error={action.error} />
      {isRestarted && (
        <p class="notice good" role="status">
          Its next call gets a new connection.
        </p>
      )}
      <Loaded from={log}>
        {(lines) =>
          lines.length === 0 ? (
            <Empty title="It has written nothing" Icon={ScrollText} />
          ) : (
            // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it
            <section class="card log" aria-label="Log" tabIndex={0}>
              <ol>
                {lines.map(({ time, text }, index) => (
                  <li key={index}>
                    <time dateTime={time}>{new Date(time).toLocaleString()}</time>
                    <span>
                      <Revealed text={text} />
                    </span>
                  </li>
                ))}
              </ol>
            </section>
          )
        }
      </Loaded>
    </div>
  );
}
