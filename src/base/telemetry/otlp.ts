// OpenTelemetry's SDK. The build makes this file a bundle of its own.
import { randomUUID } from "node:crypto";
import {
  defaultTextMapGetter,
  defaultTextMapSetter,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";
import {
  getBooleanFromEnv,
  getNumberFromEnv,
  setGlobalErrorHandler,
  W3CTraceContextPropagator,
} from "@opentelemetry/core";
import { OTLPMetricExporter as JsonMetrics } from "@opentelemetry/exporter-metrics-otlp-http";
import { OTLPMetricExporter as ProtobufMetrics } from "@opentelemetry/exporter-metrics-otlp-proto";
import { OTLPTraceExporter as JsonTraces } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufTraces } from "@opentelemetry/exporter-trace-otlp-proto";
import {
  defaultResource,
  detectResources,
  envDetector,
  type Resource,
  resourceFromAttributes,
} from "@opentelemetry/resources";
import { MeterProvider, PeriodicExportingMetricReader } from "@opentelemetry/sdk-metrics";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { messageOf, systemCodeOf } from "../errors.ts";
import { destinationOf } from "./destination.ts";

const EXPORT_EVERY_MS = 60_000;
const COMPLAIN_EVERY_MS = 60_000;
const MOST_SERIES = 50_000;
const BUCKETS_SECONDS = [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60];

export type TraceContext = Readonly<Record<string, string>>;

/** Neither arguments nor results leave this way. */
export interface EndedCall {
  /** Empty, like `tool`, for a name that the caller made up. */
  server: string;
  tool: string;
  caller: string;
  /** "ok", or an error's code. */
  outcome: string;
}

export interface Observation {
  /** For the upstream, whose spans then hang under the call's. */
  trace: TraceContext | undefined;
  end(call: EndedCall): void;
}

export interface Telemetry {
  observe(parent: TraceContext | undefined): Observation;
  stop(): Promise<unknown>;
}

export function startTelemetry(version: string): Telemetry | undefined {
  if (getBooleanFromEnv("OTEL_SDK_DISABLED")) return undefined;
  setGlobalErrorHandler(complain);
  const own = { "service.name": "loregate", "service.version": version, "service.instance.id": randomUUID() };
  const resource = defaultResource()
    .merge(resourceFromAttributes(own))
    .merge(detectResources({ detectors: [envDetector] }));
  const traces = unlessFaulty(() => traceProvider(resource));
  const metrics = unlessFaulty(() => meterProvider(resource));
  const tracer = traces?.getTracer("loregate", version);
  const meter = metrics?.getMeter("loregate", version);
  const calls = meter?.createCounter("loregate.calls", { unit: "{call}" });
  const duration = meter?.createHistogram("loregate.call.duration", {
    unit: "s",
    advice: { explicitBucketBoundaries: BUCKETS_SECONDS },
  });
  const propagator = new W3CTraceContextPropagator();

  return {
    observe(parent) {
      const startedAt = performance.now();
      // A request's `_meta` may hold anything.
      const texts = Object.fromEntries(Object.entries(parent ?? {}).filter(([, value]) => typeof value === "string"));
      const context = propagator.extract(ROOT_CONTEXT, texts, defaultTextMapGetter);
      const span = tracer?.startSpan("tools/call", { kind: SpanKind.SERVER }, context);
      const passedOn = { ...parent };
      if (span) propagator.inject(trace.setSpan(context, span), passedOn, defaultTextMapSetter);
      return {
        trace: span ? passedOn : parent,
        end({ server, tool, caller, outcome }) {
          calls?.add(1, { server, tool, outcome });
          duration?.record((performance.now() - startedAt) / 1000, { server, tool });
          span?.updateName(`tools/call ${tool}`.trim());
          span?.setAttributes({ "gen_ai.tool.name": tool, "loregate.server": server, "enduser.id": caller });
          if (outcome !== "ok") span?.setAttribute("error.type", outcome).setStatus({ code: SpanStatusCode.ERROR });
          span?.end();
        },
      };
    },
    stop: () => Promise.all([traces?.shutdown().catch(complain), metrics?.shutdown().catch(complain)]),
  };
}

function traceProvider(resource: Resource): BasicTracerProvider | undefined {
  const destination = destinationOf("TRACES");
  if (!destination) return undefined;
  const exporter = new (destination.protocol === "http/json" ? JsonTraces : ProtobufTraces)(destination.options);
  return new BasicTracerProvider({ resource, spanProcessors: [new BatchSpanProcessor(exporter)] });
}

function meterProvider(resource: Resource): MeterProvider | undefined {
  const destination = destinationOf("METRICS");
  if (!destination) return undefined;
  const exportIntervalMillis = getNumberFromEnv("OTEL_METRIC_EXPORT_INTERVAL") ?? EXPORT_EVERY_MS;
  const reader = new PeriodicExportingMetricReader({
    exporter: new (destination.protocol === "http/json" ? JsonMetrics : ProtobufMetrics)(destination.options),
    exportIntervalMillis,
    exportTimeoutMillis: Math.min(exportIntervalMillis, getNumberFromEnv("OTEL_METRIC_EXPORT_TIMEOUT") ?? Infinity),
    cardinalityLimits: { default: MOST_SERIES },
  });
  return new MeterProvider({ resource, readers: [reader] });
}

/** Telemetry never fails a call. */
function unlessFaulty<Result>(make: () => Result): Result | undefined {
  try {
    return make();
  } catch (error) {
    complain(error);
    return undefined;
  }
}

let complainedAt = Number.NEGATIVE_INFINITY;

function complain(error: unknown): void {
  if (performance.now() - complainedAt < COMPLAIN_EVERY_MS) return;
  complainedAt = performance.now();
  console.error(`OpenTelemetry cannot export: ${messageOf(error) || systemCodeOf(error)}.`);
}
