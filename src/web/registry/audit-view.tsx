import { ScrollText } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useLocation } from "preact-iso";
import type { AuditPage } from "../../api/gateway.ts";
import { withQuery } from "../addresses.ts";
import { useApi } from "../api/hooks.ts";
import { Empty, Loaded } from "../ui/states.tsx";
import { Revealed, Time } from "../ui/text.tsx";
import { GatewayFrame } from "./frame.tsx";

const LOOKS: Record<string, string> = { ok: "good", confirmation_required: "warn" };

interface AuditFilter {
  name: string;
  label: string;
  /** Without them, it is typed. */
  options?: [value: string, label: string][];
  isDay?: true;
}

const FILTERS: AuditFilter[] = [
  { name: "server", label: "Server" },
  { name: "tool", label: "Tool" },
  { name: "caller", label: "Caller" },
  {
    name: "outcome",
    label: "Outcome",
    options: [
      ["ok", "Succeeded"],
      ["failed", "Failed or refused"],
    ],
  },
  {
    name: "kind",
    label: "Kind",
    options: [
      ["call", "Calls"],
      ["change", "Changes"],
    ],
  },
  {
    name: "hours",
    label: "Time",
    options: [
      ["1", "Last hour"],
      ["24", "Last day"],
      ["168", "Last week"],
    ],
  },
  { name: "from", label: "From", isDay: true },
  { name: "to", label: "To", isDay: true },
];

/** The days are the reader's own, and both are included. */
const instantOf = (day: string | undefined, time: string) => day && (new Date(`${day}T${time}`).toJSON() ?? day);

export function Audit() {
  const { query, path, route } = useLocation();
  const filters = Object.fromEntries(FILTERS.map(({ name }) => [name, query[name]]));
  const { from, to, ...others } = filters;
  const range = { since: instantOf(from, "00:00"), until: instantOf(to, "23:59:59.999") };
  const page = useApi<AuditPage>(withQuery("audit", { ...others, ...range, before: query.before }), "gateway");
  const outcomes = useApi<string[]>("audit/outcomes", "gateway").data ?? [];
  useLayoutEffect(() => void scrollTo(0, 0), [query.before]);
  function filter(event: Event & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    const entered = new FormData(event.currentTarget);
    route(
      withQuery(path, Object.fromEntries(FILTERS.map(({ name }) => [name, String(entered.get(name)).trim()]))),
      true,
    );
    if (event.type === "submit") page.retry();
  }
  return (
    <GatewayFrame title="Audit log">
      <div class="stack">
        <form class="filters" aria-label="Filters" onChange={filter} onSubmit={filter}>
          {FILTERS.map((one) => (
            <FilterField
              key={one.name}
              {...one}
              value={query[one.name] ?? ""}
              onRecord={one.name === "outcome" ? outcomes : []}
            />
          ))}
          <button type="submit" class="button">
            Refresh
          </button>
        </form>
        <Loaded from={page}>
          {({ entries, older }) => (
            <>
              {entries.length > 0 ? <Entries entries={entries} /> : <Empty title="No entries" Icon={ScrollText} />}
              <p class="actions">
                {query.before && (
                  <a class="button" href={withQuery(path, filters)}>
                    Newest
                  </a>
                )}
                {older && (
                  <a class="button pushed" href={withQuery(path, { ...filters, before: older })}>
                    Older
                  </a>
                )}
              </p>
            </>
          )}
        </Loaded>
      </div>
    </GatewayFrame>
  );
}

function FilterField({
  name,
  label,
  options,
  isDay,
  value,
  onRecord,
}: AuditFilter & { value: string; onRecord: string[] }) {
  const named = [["", "Any"], ...(options ?? [])];
  const others = [...new Set([...onRecord, value])].filter((other) => !named.some(([option]) => option === other));
  const field = useRef<HTMLInputElement>(null);
  // Set only when the address changes, so that a refresh of the list leaves half a word alone.
  useLayoutEffect(() => {
    if (field.current) field.current.value = value;
  }, [value]);
  return (
    <div class="field">
      <label for={name}>{label}</label>
      {options ? (
        <select id={name} name={name} value={value}>
          {[...named, ...others.map((other) => [other])].map(([option, text = option]) => (
            <option key={option} value={option}>
              {text}
            </option>
          ))}
        </select>
      ) : (
        <input
          id={name}
          name={name}
          {...(isDay ? { type: "date" } : { type: "text" })}
          ref={field}
          placeholder="Any part"
          autocapitalize="off"
        />
      )}
    </div>
  );
}

function Entries({ entries }: AuditPage) {
  return (
    <div class="card audit">
      {entries.map(({ id, time, kind, caller, server, tool, outcome, ms, arguments: args }) => (
        <details key={id}>
          <summary>
            <strong>{kind === "call" ? `${server}/${tool}` : `${server}: ${tool}`}</strong>
            <span>
              <span class={`badge ${kind === "change" ? "info" : (LOOKS[outcome] ?? "bad")}`}>
                {kind === "change" ? kind : outcome}
              </span>
            </span>
            <span>{caller}</span>
            <span class="muted align-right wide-only">{kind === "call" && `${Math.round(ms)} ms`}</span>
            <span class="muted align-right">
              <Time iso={time} />
            </span>
          </summary>
          <div class="code-block">
            <pre>
              <span class="muted">{time}</span>
              {"\n"}
              <Revealed text={args} />
            </pre>
          </div>
        </details>
      ))}
    </div>
  );
}
