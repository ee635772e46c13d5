import { setTimeout as sleep } from "node:timers/promises";
import { Agent, type RequestInit, fetch as undiciFetch } from "undici";
import { messageOf, systemCodeOf } from "../../base/errors.ts";
import { type Endpoint, failed, unavailable } from "./provider.ts";

/** By status. A 500 or a time-out may come after minutes of work, and the same way again. */
const ATTEMPTS: Record<number, number> = { 408: 2, 429: 4, 500: 2, 502: 4, 503: 4, 504: 2, 529: 4 };
const MAX_WAIT_MS = 120_000;
const NO_SERVER = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$/;

// Node's own fetch gives up after five minutes without a byte, which a laptop may need for one page.
const patient = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

/** A `fetch` that waits for a busy server as long as it asks, and explains one that is not there. */
export function modelFetch({ setting, model }: Endpoint, signal: AbortSignal, howToStart = "Start it"): typeof fetch {
  const send = async (url: string, init: unknown) => {
    try {
      // A redirect would take the source to a host that the user did not name.
      return await undiciFetch(url, { ...(init as RequestInit), signal, dispatcher: patient, redirect: "manual" });
    } catch (error) {
      const cause = error instanceof Error ? (error.cause ?? error) : error;
      if (!NO_SERVER.test(systemCodeOf(cause))) throw failed(`The call to ${model} broke off: ${messageOf(cause)}.`);
      const message = `Nothing answers at ${new URL(url).origin}, where ${model} should run.`;
      throw unavailable(message, `${howToStart}, or correct ${setting}.url in loregate.yaml.`);
    }
  };
  return async (url, init) => {
    for (let attempt = 1; ; attempt++) {
      const response = await send(String(url), { ...init, headers: [...new Headers(init?.headers)] });
      const waitMs = waitAskedBy(response.headers.get("retry-after")) ?? 250 * 2 ** attempt;
      if (attempt >= (ATTEMPTS[response.status] ?? 1) || waitMs > MAX_WAIT_MS) return response as unknown as Response;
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
