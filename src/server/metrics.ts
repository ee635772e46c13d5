import type { Caller } from "../base/caller.ts";
import { KNOWLEDGE_LABEL } from "../base/telemetry/calls.ts";
import type { Gateway } from "../gateway/gateway.ts";
import { LATENCY_BUCKETS_SECONDS, newSeries, type Series } from "../gateway/guard/metrics.ts";
import { managedBy } from "./hidden-servers.ts";
import type { App, Services } from "./http/context.ts";

export function metricsRoute(app: App, { gateway }: Services): void {
  const headers = { "Content-Type": "text/plain; version=0.0.4; charset=utf-8" };
  app.get("/metrics", (c) => c.body(prometheusText(seriesFor(c.get("caller"), gateway)), 200, headers));
}

/** Names would tell a caller of tools that it may not call, so those are added up without theirs. */
function seriesFor(caller: Caller, gateway: Gateway): Series[] {
  const { guard, directory } = gateway;
  const manages = managedBy(gateway, caller);
  const isVisible = ({ server, tool }: Series) => {
    if (server === KNOWLEDGE_LABEL || server === "") return server !== "";
    const served = directory.served(server);
    const subject = served?.tools.get(tool);
    return manages(server, served?.owner) || (subject !== undefined && directory.mayCall({ caller }, server, subject));
  };
  const unnamed = newSeries("", "");
  const named = guard.metrics.all().filter((series) => {
    if (isVisible(series)) return true;
    for (const [outcome, calls] of series.outcomes)
      unnamed.outcomes.set(outcome, (unnamed.outcomes.get(outcome) ?? 0) + calls);
    for (const [index, calls] of series.buckets.entries())
      unnamed.buckets[index] = (unnamed.buckets[index] ?? 0) + calls;
    unnamed.seconds += series.seconds;
    return false;
  });
  return unnamed.outcomes.size > 0 ? [...named, unnamed] : named;
}

/** A server may name its own questions. */
const label = (text: string) => text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n");

function prometheusText(all: readonly Series[]): string {
  const family = (name: string, type: string, help: string, samples: (series: Series, labels: string) => string[]) => [
    `# HELP ${name} ${help}`,
    `# TYPE ${name} ${type}`,
    ...all
      .flatMap((series) => samples(series, `server="${label(series.server)}",tool="${label(series.tool)}"`))
      .map((rest) => name + rest),
  ];
  const lines = [
    ...family("loregate_calls_total", "counter", "Calls, refused ones included.", ({ buckets }, labels) => [
      `{${labels}} ${buckets.at(-1)}`,
    ]),
    ...family("loregate_errors_total", "counter", "Calls that were refused or failed.", ({ outcomes }, labels) =>
      [...outcomes].filter(([code]) => code !== "ok").map(([code, calls]) => `{${labels},code="${code}"} ${calls}`),
    ),
    ...family("loregate_call_duration_seconds", "histogram", "How long calls took.", ({ buckets, seconds }, labels) => [
      ...LATENCY_BUCKETS_SECONDS.map(
        (bound, index) => `_bucket{${labels},le="${bound === Infinity ? "+Inf" : bound}"} ${buckets[index]}`,
      ),
      `_sum{${labels}} ${seconds.toFixed(4)}`,
      `_count{${labels}} ${buckets.at(-1)}`,
    ]),
    "# HELP process_resident_memory_bytes Resident memory.",
    "# TYPE process_resident_memory_bytes gauge",
    `process_resident_memory_bytes ${process.memoryUsage.rss()}`,
  ];
  return `${lines.join("\n")}\n`;
}
