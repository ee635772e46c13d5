import { statSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { ANONYMOUS_CALLER } from "../../base/caller.ts";
import type { Home } from "../../base/home.ts";
import type { LiveSettings } from "../../base/settings/load.ts";
import { isMachineHost } from "../http/own-site.ts";
import type { Credential } from "./credential.ts";
import { peerUserFinder } from "./peer-user.ts";

/** A proxy or a tunnel may be the owner's process, but it asks for others. */
const PROXY_HEADERS = ["forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"];

/** Who gets in without a token: on loopback the home's owner, unless `serve.anonymous` says everyone or nobody. */
export class AnonymousAccess {
  readonly #findPeerUser = peerUserFinder();
  readonly #peerUsers = new WeakMap<Socket, Promise<number | undefined>>();
  readonly #owner: number;
  readonly #asAnyone: Credential = { caller: ANONYMOUS_CALLER, holds: () => this.admits === "everyone" };
  readonly #asOwner: Credential = { caller: ANONYMOUS_CALLER, holds: () => this.admits !== "nobody" };

  constructor(
    home: Home,
    private readonly settings: LiveSettings,
    private readonly onLoopback: boolean,
  ) {
    this.#owner = statSync(home.root).uid;
  }

  get admits(): "everyone" | "owner" | "nobody" {
    const { anonymous } = this.settings.current.serve;
    if (!this.onLoopback || anonymous === false) return "nobody";
    if (anonymous) return "everyone";
    return this.#findPeerUser ? "owner" : "nobody";
  }

  async credentialOf(request: IncomingMessage): Promise<Credential | undefined> {
    const { admits } = this;
    if (admits === "everyone") return this.#asAnyone;
    if (admits === "nobody" || this.#isRelayed(request)) return undefined;
    const { socket } = request;
    const user = this.#peerUsers.get(socket) ?? this.#findPeerUser?.(socket);
    if (user) this.#peerUsers.set(socket, user);
    return (await user) === this.#owner ? this.#asOwner : undefined;
  }

  #isRelayed({ headers }: IncomingMessage): boolean {
    return PROXY_HEADERS.some((name) => name in headers) || !isMachineHost(headers.host ?? "");
  }
}
