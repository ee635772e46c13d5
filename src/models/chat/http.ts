import { setTimeout as sleep } from "node:timers/promises";
import { LoregateError, messageOf, systemCodeOf } from "../../base/errors.ts";
import { proxiedFetch } from "../../base/network/fetch.ts";
import { proxyFor } from "../../base/network/proxy.ts";
import { type Endpoint, failed, unavailable } from "./provider.ts";

/** By status. A 500 or a time-out may come after minutes of work, and the same way again. */
const ATTEMPTS: Record<number, number> = { 408: 2, 429: 4, 500: 2, 502: 4, 503: 4, 504: 2, 529: 4 };
const MAX_WAIT_MS = 120_000;
const NO_SERVER = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$/;

// Node's own fetch gives up after five minutes without a byte, which a laptop may need for one page.
const patientFetch = proxiedFetch({ headersTimeout: 0, bodyTimeout: 0 });

/** A `fetch` that waits for a busy server as long as it asks, and explains one that is not there. */
export function modelFetch({ setting, model }: Endpoint, signal: AbortSignal, howToStart = "Start it"): typeof fetch {
  const send = async (url: string, init: RequestInit | undefined) => {
    try {
      // A redirect would take the source to a host that the user did not name.
      return await patientFetch(url, { ...init, signal, redirect: "manual" });
    } catch (error) {
      const cause = error instanceof Error ? (error.cause ?? error) : error;
      if (cause instanceof LoregateError) throw unavailable(cause.message, cause.hint);
      if (!NO_SERVER.test(systemCodeOf(cause))) throw failed(`The call to ${model} broke off: ${messageOf(cause)}.`);
      const proxy = proxyFor(new URL(url));
      if (proxy) {
        throw unavailable(
          `The proxy ${proxy.host} does not answer.`,
          "Correct $HTTPS_PROXY, $HTTP_PROXY or $NO_PROXY.",
        );
      }
      const message = `Nothing answers at ${new URL(url).origin}, where ${model} should run.`;
      throw unavailable(message, `${howToStart}, or correct ${setting}.url in loregate.yaml.`);
    }
  };
  return async (url, init) => {
    for (let attempt = 1; ; attempt++) {
      const response = await send(String(url), init);
      const waitMs = waitAskedBy(response.headers.get("retry-after")) ?? 250 * 2 ** attempt;
      if (attempt >= (ATTEMPTS[response.status] ?? 1) || waitMs > MAX_WAIT_MS) return response;
      await response.body?.cancel();
      await sleep(waitMs, undefined, { signal });
    }
  };
}

/** Retry-After is seconds or a date. */
function waitAskedBy(header: string | null): number | undefined {
  const waitMs = /^[\d.]+$/.test(header ?? "") ? Number(header) * 1000 : Date.parse(header ?? "") - Date.now();
  return Number.isNaN(waitMs) ? undefined : Math.max(0, waitMs);
}
