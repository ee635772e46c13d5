import { Store } from "../store.ts";

export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly hint: string,
  ) {
    super(message);
  }
}

export const isConnected = new Store(true);

/** The answer's text. `body` is JSON text, so that what a person typed is sent digit for digit. */
export async function requestText(path: string, { body, ...options }: RequestInit & { body?: string } = {}) {
  const sending = body === undefined ? {} : { method: "POST", body, headers: { "Content-Type": "application/json" } };
  const { response, text } = await fetch(`/api/${path}`, { ...sending, ...options })
    .then(async (response) => ({ response, text: await response.text() }))
    .catch((error: unknown) => {
      // A request that was given up is no news of the server, but one that timed out is.
      if (options.signal?.reason?.name === "AbortError") throw error;
      isConnected.set(false);
      const outcome = body === undefined ? "" : " This may or may not have been carried out.";
      const hint = "Check that `loregate serve` is running, then try again.";
      throw new ApiError("connection_lost", `The connection to loregate was lost.${outcome}`, hint);
    });
  const isOwnAnswer = response.ok || response.headers.get("Content-Type")?.includes("json") === true;
  // A proxy answers in the place of a server that has stopped.
  isConnected.set(isOwnAnswer || response.status < 500);
  if (response.ok) return text;
  if (!isOwnAnswer) {
    throw new ApiError("proxy", `The answer was HTTP ${response.status}.`, "Check the proxy in front of loregate.");
  }
  const { code, message, hint } = JSON.parse(text).error;
  throw new ApiError(code, message, hint);
}

export async function request<Answer>(path: string, options?: RequestInit & { body?: string }): Promise<Answer> {
  return JSON.parse(await requestText(path, options));
}

export function post<Answer>(path: string, body: object): Promise<Answer> {
  return request(path, { body: JSON.stringify(body) });
}

export function asApiError(thrown: unknown): ApiError {
  if (thrown instanceof ApiError) return thrown;
  return new ApiError("internal", thrown instanceof Error ? thrown.message : String(thrown), "Reload the page.");
}
