import type { HttpBindings } from "@hono/node-server";
import type { Context, Hono } from "hono";
import type { Caller } from "../../base/caller.ts";
import type { Home } from "../../base/home.ts";
import type { LiveSettings } from "../../base/settings/load.ts";
import type { Gateway } from "../../gateway/gateway.ts";
import type { Knowledge } from "../../tools/knowledge.ts";
import type { Credential } from "../identity/credential.ts";
import type { Identities } from "../identity/identities.ts";
import type { OpenResponses } from "./open-responses.ts";

/** What `serve` holds once, for all routes and jobs. */
export interface Services {
  readonly home: Home;
  readonly settings: LiveSettings;
  readonly knowledge: Knowledge;
  readonly gateway: Gateway;
  readonly identities: Identities;
  readonly openResponses: OpenResponses;
  isStopping(): boolean;
  /** Runs when `serve` stops, while its connections are still open. */
  onStop(cleanUp: () => unknown): void;
}

export interface Env {
  Bindings: HttpBindings;
  Variables: {
    credential: Credential | undefined;
    /** Set on every route that is not public. */
    caller: Caller;
  };
}

export type App = Hono<Env>;
export type RequestContext = Context<Env>;
