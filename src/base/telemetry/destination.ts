// Where OpenTelemetry's standard variables say that a signal goes.
import { readFileSync } from "node:fs";
import { getStringFromEnv, getStringListFromEnv } from "@opentelemetry/core";
import { proxyFor } from "../network/proxy.ts";
import { tunnellingAgent } from "../network/tunnel.ts";

/** Undefined for a signal that is not asked for. The exporters read the other variables themselves. */
export function destinationOf(signal: "TRACES" | "METRICS") {
  const setting = (name: string) =>
    getStringFromEnv(`OTEL_EXPORTER_OTLP_${signal}_${name}`) ?? getStringFromEnv(`OTEL_EXPORTER_OTLP_${name}`);
  const exporters = getStringListFromEnv(`OTEL_${signal}_EXPORTER`) ?? [];
  const endpoint = setting("ENDPOINT");
  if (exporters.length > 0 ? !exporters.includes("otlp") : !endpoint) return undefined;

  const protocol = setting("PROTOCOL") ?? "http/protobuf";
  if (protocol !== "http/protobuf" && protocol !== "http/json") {
    throw new Error(
      "set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf or http/json, and name the collector's HTTP port",
    );
  }
  // The exporters would turn to their default address instead.
  const url = endpoint === undefined ? undefined : URL.parse(endpoint);
  if (url !== undefined && !/^https?:$/.test(url?.protocol ?? "")) {
    throw new Error("write OTEL_EXPORTER_OTLP_ENDPOINT as a URL, such as http://collector:4318");
  }
  const proxy = url && proxyFor(url);
  if (!proxy) return { protocol, options: {} };
  const [ca, cert, key] = ["CERTIFICATE", "CLIENT_CERTIFICATE", "CLIENT_KEY"]
    .map(setting)
    .map((file) => file && readFileSync(file));
  return { protocol, options: { httpAgentOptions: () => tunnellingAgent(proxy, url, { ca, cert, key }) } };
}
