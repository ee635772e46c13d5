import { statSync } from "node:fs";
import type { Socket } from "node:net";
import { ANONYMOUS_CALLER } from "../../base/caller.ts";
import type { Home } from "../../base/home.ts";
import type { LiveSettings } from "../../base/settings/load.ts";
import type { Credential } from "./credential.ts";
import { peerUserFinder } from "./peer-user.ts";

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

  /** `socket` is the sender's own connection, which a request through a proxy lacks. */
  async credentialOf(socket: Socket | undefined): Promise<Credential | undefined> {
    const { admits } = this;
    if (admits === "everyone") return this.#asAnyone;
    if (admits === "nobody" || !socket) return undefined;
    const user = this.#peerUsers.get(socket) ?? this.#findPeerUser?.(socket);
    if (user) this.#peerUsers.set(socket, user);
    return (await user) === this.#owner ? this.#asOwner : undefined;
  }
}
