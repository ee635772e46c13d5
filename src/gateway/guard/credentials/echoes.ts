import { parseJson } from "../../../base/json.ts";
import { redacted } from "../../../base/secrets.ts";
import type { ServedServer } from "../../registry/served.ts";
import { resolveSource } from "../../upstreams/source.ts";
import type { Filter } from "../mask.ts";

const SECRET_NAME = /auth|token|key|secret|pass|cookie|session|signature|credential/i;
const SHORTEST_SECRET = 8;

const secretsOfSource = new WeakMap<ServedServer, string[]>();

/** An upstream may repeat the credentials that it was given. The caller never gets them, even where masking is off. */
export function echoFilter(server: ServedServer, headers: Record<string, string>): Filter | undefined {
  let fixed = secretsOfSource.get(server);
  if (!fixed) {
    const { address = "", command } = resolveSource(server.source, server.name);
    fixed = secretsAmong([...(URL.parse(address)?.searchParams ?? []), ...Object.entries(command?.env ?? {})]);
    secretsOfSource.set(server, fixed);
  }
  const secrets = [...fixed, ...secretsAmong(Object.entries(headers))];
  if (secrets.length === 0) return undefined;
  const text = (words: string) => secrets.reduce((rest, secret) => rest.replaceAll(secret, redacted("secret")), words);
  return { text, value: <Value>(value: Value) => parseJson(text(JSON.stringify(value))) as Value };
}

function secretsAmong(values: readonly (readonly [name: string, value: string])[]): string[] {
  const forms = values
    .filter(([name]) => SECRET_NAME.test(name))
    .map(([, value]) => value.replace(/^[A-Za-z]+ +/, ""))
    // Digits alone would also match inside a JSON number.
    .filter((secret) => secret.length >= SHORTEST_SECRET && /\D/.test(secret))
    .flatMap((secret) => [JSON.stringify(secret).slice(1, -1), secret, encodeURIComponent(secret)]);
  return [...new Set(forms)];
}
