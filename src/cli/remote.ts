import { type IncomingMessage, type OutgoingHttpHeaders, request } from "node:http";
import { LoregateError, messageOf, systemCodeOf } from "../base/errors.ts";
import { isJsonObject, jsonIn } from "../base/json.ts";
import { objectOf } from "../base/json-values.ts";
import { Connections } from "../base/network/connections.ts";
import { UpstreamError } from "../gateway/upstreams/adapter.ts";
import { isUrl } from "../gateway/upstreams/source.ts";

/** Asks the routes under /api of a `loregate serve`, with the token in $LOREGATE_TOKEN. */
export function remoteApi(address: string, token = process.env.LOREGATE_TOKEN?.trim()) {
  if (!isUrl(address) || !URL.canParse(address)) {
    throw new LoregateError(
      "invalid_arguments",
      "--url is not a URL.",
      "Give the address that `loregate serve` prints.",
    );
  }
  const base = new URL(address);
  // The address of an MCP route, as a client's configuration has it, names the same server.
  const root = base.origin + base.pathname.replace(/(\/[\w-]+)?\/(mcp|sse)\/?$|\/$/, "");

  return async <Answer>(
    route: string,
    { body, method = body ? "POST" : "GET" }: { body?: object; method?: string } = {},
  ): Promise<Answer> => {
    const headers = {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(body && { "content-type": "application/json" }),
    };
    const url = `${root}/api/${route}`;
    const [status, text] = await exchange(url, method, headers, body && JSON.stringify(body)).catch((error: Error) => {
      const isBadToken = systemCodeOf(error) === "ERR_INVALID_CHAR";
      const reason = isBadToken
        ? "$LOREGATE_TOKEN cannot be sent as a header"
        : messageOf(error) || systemCodeOf(error);
      const hint = /certificate/.test(error.message)
        ? "Name the server's certificate in $NODE_EXTRA_CA_CERTS, and use a name that it is made out to."
        : "Check that `loregate serve` runs there.";
      throw new LoregateError("upstream_unavailable", `No answer from ${root}: ${reason}.`, hint);
    });
    const answer = jsonIn(text);
    if (status === 200 && isJsonObject(answer)) return answer as Answer;
    const hint = status === 401 ? "Put a token from `loregate token create` in $LOREGATE_TOKEN." : undefined;
    throw remoteError(answer, `${root} answered with status ${status}.`, hint);
  };
}

/** The error in a remote loregate's answer, with what its upstream said. */
export function remoteError(answer: unknown, otherwise: string, betterHint?: string): UpstreamError {
  const error = objectOf(objectOf(answer).error) as Partial<ReturnType<UpstreamError["toJSON"]>>;
  const { code = "upstream_error", message = otherwise, hint = "Check that it is a loregate server.", data } = error;
  return new UpstreamError(code, message, betterHint ?? hint, { data, retryAfterSeconds: error.retry_after_seconds });
}

/** Asked without the token, which must reach nobody else. Throws if nothing answers there. */
export function isLoregate(address: string): Promise<boolean> {
  return remoteApi(
    address,
    "",
  )<object>("session").then(
    (answer) => "signed_in" in answer,
    (error: LoregateError) => (error.code === "upstream_unavailable" ? Promise.reject(error) : false),
  );
}

/** Loading `fetch` would take longer than all the rest of the command. */
async function exchange(url: string, method: string, headers: OutgoingHttpHeaders, body: string | undefined) {
  const route = await new Connections().route(new URL(url), headers);
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, { method, ...route }, resolve)
      .on("error", reject)
      .end(body);
  });
  return [response.statusCode, Buffer.concat(await response.toArray()).toString()] as const;
}
