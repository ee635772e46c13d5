import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { LoregateError, messageOf } from "../../../base/errors.ts";
import { beginSignIn, finishSignIn } from "./authorization.ts";
import type { Account } from "./login-store.ts";

const PATIENCE_MINUTES = 5;

/** Signs in from a program on the user's own machine (RFC 8252). */
export async function signIn(account: Account, show: (url: string) => void): Promise<void> {
  const { server, settings } = account;
  const listener = createServer();
  try {
    await once(listener.listen(settings?.redirect_port ?? 0, "127.0.0.1"), "listening").catch((error) => {
      throw new LoregateError(
        "port_in_use",
        messageOf(error),
        `Free it, or change credentials.${server}.redirect_port.`,
      );
    });
    const redirect = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/callback`;
    const { page, flow } = await beginSignIn(account, redirect, "loregate");
    const returned = new Promise<[URL, ServerResponse]>((resolve, reject) => {
      const message = `Nobody signed in within ${PATIENCE_MINUTES} minutes.`;
      const giveUp = () => reject(new LoregateError("login_required", message, "Run the command again."));
      setTimeout(giveUp, PATIENCE_MINUTES * 60_000).unref();
      listener.on("request", (request: IncomingMessage, response: ServerResponse) => {
        const url = URL.parse(request.url ?? "", redirect);
        if (url?.searchParams.get("state") === flow.state) resolve([url, response]);
        else response.writeHead(404).end();
      });
    });
    show(page.href);

    const [url, response] = await returned;
    let outcome = "Signing in failed. The terminal says why.";
    try {
      await finishSignIn(account, flow, url.search);
      outcome = `loregate is signed in to ${server}. You can close this page.`;
    } finally {
      await new Promise<void>((resolve) => {
        response.once("close", resolve).setHeader("Content-Type", "text/plain; charset=utf-8").end(outcome);
        if (response.closed) resolve();
      });
    }
  } finally {
    listener.close().closeAllConnections();
  }
}
