import { ChartColumn } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLocation } from "preact-iso";
import type { UsageRow, UsageView } from "../../api/usage.ts";
import { type Query, withQuery } from "../addresses.ts";
import { useApi } from "../api/hooks.ts";
import { GatewayFrame } from "../registry/frame.tsx";
import { Figures } from "../ui/figures.tsx";
import { More } from "../ui/filter.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { counted, Revealed, Time } from "../ui/text.tsx";

const GROUPS: Record<string, string> = { server: "Server", tool: "Tool", caller: "Caller", outcome: "Outcome" };
const PERIODS: Record<string, string> = { 1: "24 hours", 7: "7 days", 30: "30 days" };
const ROWS_SHOWN_FIRST = 50;

const sumOf = (rows: readonly UsageRow[], field: "calls" | "failed") => rows.reduce((sum, row) => sum + row[field], 0);

export function Usage() {
  const { path, query } = useLocation();
  const { by = "server", days = "7" } = query;
  const usage = useApi<UsageView>(withQuery("usage", { by, days }), "gateway");
  const switcher = (
    label: string,
    options: Record<string, string>,
    current: string,
    queryOf: (id: string) => Query,
  ) => (
    <nav class="switcher" aria-label={label}>
      {Object.entries(options).map(([id, name]) => (
        <a
          key={id}
          href={withQuery(path, { by, days, ...queryOf(id) })}
          aria-current={id === current ? "true" : undefined}
        >
          {name}
        </a>
      ))}
    </nav>
  );
  return (
    <GatewayFrame title="Usage">
      <div class="stack">
        <div class="actions">
          {switcher("Period", PERIODS, days, (id) => ({ days: id }))}
          {switcher("Totals by", GROUPS, by, (id) => ({ by: id }))}
          <button type="button" class="button pushed" onClick={usage.retry}>
            Refresh
          </button>
        </div>
        <Loaded from={usage}>
          {({ rows, ...timed }) =>
            rows.length === 0 ? (
              <Empty title="No tool was called in this time" Icon={ChartColumn} />
            ) : (
              <>
                <Figures
                  counts={{
                    calls: sumOf(rows, "calls"),
                    failed: sumOf(rows, "failed"),
                    [`${by}s`]: rows.length,
                  }}
                />
                <Bars {...timed} />
                <Totals title={GROUPS[by] ?? by} rows={rows} />
              </>
            )
          }
        </Loaded>
      </div>
    </GatewayFrame>
  );
}

function Bars({ periods, step }: Omit<UsageView, "rows">) {
  const most = Math.max(...periods.map(({ calls }) => calls));
  const format: Intl.DateTimeFormatOptions =
    step === "day"
      ? { month: "short", day: "numeric", timeZone: "UTC" }
      : { weekday: "short", hour: "numeric", minute: "2-digit" };
  const nameOf = (start = "") => new Date(start).toLocaleString(undefined, format);
  return (
    <figure class="card padded bars">
      <ol>
        {periods.map(({ start, calls, failed }) => {
          const said = `${nameOf(start)}: ${counted(calls, "call")}, ${failed} failed`;
          return (
            <li key={start} title={said}>
              <span class="unseen">{said}</span>
              <span class="bad" style={{ height: `${(100 * failed) / most}%` }} />
              <span class="info" style={{ height: `${(100 * (calls - failed)) / most}%` }} />
            </li>
          );
        })}
      </ol>
      <figcaption class="muted small">
        <span>{nameOf(periods[0]?.start)}</span>
        <span>
          At most {most.toLocaleString("en")} {step === "day" ? "a day (UTC)" : "an hour"}
        </span>
        <span>{nameOf(periods.at(-1)?.start)}</span>
      </figcaption>
    </figure>
  );
}

function Totals({ title, rows }: { title: string; rows: readonly UsageRow[] }) {
  const figure = (value: number, unit: string) => (
    <td class="align-right" data-unit={unit}>
      {Math.round(value).toLocaleString("en")}
    </td>
  );
  return (
    <table class="card records">
      <thead>
        <tr>
          <th>{title}</th>
          {["Calls", "Failed", "Mean ms", "Slowest ms", "Last"].map((name) => (
            <th key={name} class="align-right">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        <More items={rows} first={ROWS_SHOWN_FIRST} Holder={WholeRow}>
          {({ name, filter, calls, failed, mean_ms, max_ms, last }) => (
            <tr key={name}>
              <td class="main">
                <p class="row-head">
                  <a href={withQuery("/app/audit", { ...filter, kind: "call" })}>
                    <Revealed text={name} />
                  </a>
                </p>
              </td>
              {figure(calls, "calls")}
              {figure(failed, "failed")}
              {figure(mean_ms, "ms mean")}
              {figure(max_ms, "ms slowest")}
              <td class="align-right muted">
                <Time iso={last} />
              </td>
            </tr>
          )}
        </More>
      </tbody>
    </table>
  );
}

function WholeRow({ children }: { children?: ComponentChildren }) {
  return (
    <tr>
      <td colSpan={6}>{children}</td>
    </tr>
  );
}
