// The pages at which a caller signs in to an upstream. They need no token: the link stands for its caller.
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { html } from "hono/html";
import { asLoregateError } from "../base/errors.ts";
import {
  type Account,
  accountOf,
  type Invitation,
  readInvitation,
  saveInvitation,
} from "../gateway/guard/credentials/login-store.ts";
import { LINK_MINUTES, LOGIN_PATH } from "../gateway/guard/credentials/logins.ts";
import type { App, RequestContext, Services } from "./http/context.ts";
import { ownOrigin } from "./http/sign-in.ts";
import { hashOfSecret, newSecret } from "./identity/tokens.ts";

const CALLBACK_PATH = `${LOGIN_PATH}/callback`;
const LINK_PATH = `${LOGIN_PATH}/:server/:holder/:ticket`;
const HEADERS = {
  "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
  "Referrer-Policy": "same-origin",
  "Cache-Control": "no-store",
};
const STYLE = "font: 1rem/1.5 system-ui, sans-serif; max-width: 34rem; margin: 20vh auto; padding: 0 1rem";

const flows = () => import("../gateway/guard/credentials/authorization.ts");
const cookieName = ({ server, holder }: Account) => `loregate_login_${server}_${holder}`;

export function loginLinkRoutes(app: App, { home, settings, gateway }: Services): void {
  const { registry } = gateway;

  function invited(server = "", holder = ""): { account: Account; invitation: Invitation } | undefined {
    const source = /^[\w-]+$/.test(holder) ? registry.find(server)?.state.source : undefined;
    const homes = source && accountOf(home, settings.current, { name: server, source });
    const account = homes && !homes.settings?.shared ? { ...homes, holder } : undefined;
    const invitation = account && readInvitation(account);
    return invitation && invitation.expires > Date.now() ? { account, invitation } : undefined;
  }

  // Whoever follows a link gives their account to the link's caller, so a person has to agree first, knowing who that is.
  app.on(["GET", "POST"], LINK_PATH, async (c) => {
    const { server, holder, ticket } = c.req.param();
    const found = invited(server, holder);
    if (!found || hashOfSecret(found.invitation.ticket) !== hashOfSecret(ticket)) return spent(c);
    const { account, invitation } = found;
    if (c.req.method !== "POST") {
      const text = `${invitation.caller} will use ${server} with your account. Go on only if that is you or your own agent.`;
      return page(c, 200, `Sign in to ${server}`, text, true);
    }
    try {
      const redirect = ownOrigin(c) + CALLBACK_PATH;
      const begun = await (await flows()).beginSignIn(account, redirect, `loregate for ${invitation.caller}`);
      const browser = newSecret();
      saveInvitation(account, { ...invitation, flow: { ...begun.flow, browser: hashOfSecret(browser) } });
      setCookie(c, cookieName(account), browser, {
        path: CALLBACK_PATH,
        httpOnly: true,
        sameSite: "Lax",
        secure: redirect.startsWith("https:"),
        maxAge: LINK_MINUTES * 60,
      });
      return c.redirect(begun.page, 303);
    } catch (error) {
      return failed(c, error);
    }
  });

  app.get(CALLBACK_PATH, async (c) => {
    const state = c.req.query("state") ?? "";
    const [server, holder] = state.split(".");
    const found = invited(server, holder);
    const flow = found?.invitation.flow;
    // Only the browser that agreed may come back, or the authorization server's page could be passed on as a link.
    if (!found || flow?.state !== state || flow.browser !== hashOfSecret(getCookie(c, cookieName(found.account)) ?? ""))
      return spent(c);
    const { account, invitation } = found;
    deleteCookie(c, cookieName(account), { path: CALLBACK_PATH });
    try {
      await (await flows()).finishSignIn(account, flow, new URL(c.req.url).search, invitation.manages);
    } catch (error) {
      return failed(c, error);
    }
    // A failure to read shows in the server's health.
    if (invitation.manages) await registry.refresh(account.server, { id: invitation.caller }).catch(() => {});
    return page(
      c,
      200,
      "Signed in",
      `${invitation.caller} is signed in to ${account.server}. You can close this page.`,
    );
  });
}

function spent(c: RequestContext) {
  const text = "It was used, has expired, or was begun in another browser. Repeat the call to get a new one.";
  return page(c, 404, "This link does not work", text);
}

function failed(c: RequestContext, thrown: unknown) {
  const { message, hint } = asLoregateError(thrown);
  return page(c, 502, "Signing in failed", `${message} ${hint}`);
}

function page(c: RequestContext, status: 200 | 404 | 502, title: string, text: string, asks = false) {
  const form = asks ? html`<form method="post"><button style="font: inherit">Continue</button></form>` : "";
  const body = html`<!doctype html><html lang="en"><meta charset="utf-8"><meta name="color-scheme" content="light dark">
    <meta name="viewport" content="width=device-width"><title>${title} · loregate</title>
    <main style="${STYLE}"><h1>${title}</h1><p>${text}</p>${form}</main></html>`;
  return c.html(body, status, HEADERS);
}
