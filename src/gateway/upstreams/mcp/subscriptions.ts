import type { JsonObject } from "../../../base/json.ts";
import { listOf, objectOf, textOf } from "../../../base/json-values.ts";
import type { RequestContext } from "../adapter.ts";
import { type ClientSide, type Message, RPC_CODES } from "../client-side.ts";
import { serversOwnError } from "./link.ts";
import type { Session } from "./session.ts";

interface Subscription {
  readonly watchers: Set<ClientSide>;
  readonly ending: AbortController;
  readonly agreed: Promise<unknown>;
}

/** One connection's subscriptions to resources. The server has one for each address, however many clients watch it. */
export class Subscriptions {
  readonly #byUri = new Map<string, Subscription>();

  constructor(
    /** For requests that belong to no call. */
    private readonly own: RequestContext,
    private readonly onLastGone: () => void,
  ) {}

  get size(): number {
    return this.#byUri.size;
  }

  /** A stateless server announces changes to its lists only to those who ask. Without it, they are found by listing anew. */
  listenForChanges(session: Session): void {
    const lists = ["tools", "resources", "prompts"].filter((list) => objectOf(session.capabilities[list]).listChanged);
    if (session.generation === "stateful" || lists.length === 0) return;
    const notifications = Object.fromEntries(lists.map((list) => [`${list}ListChanged`, true]));
    session.request({ method: "subscriptions/listen", params: { notifications } }, this.own).catch(() => {});
  }

  async add(session: Session, uri: string, context: RequestContext): Promise<JsonObject> {
    const { client } = context;
    if (!client?.watch || client.watch.until.aborted) return {};
    const subscription = this.#byUri.get(uri) ?? this.#subscribe(session, uri);
    const remove = () => {
      subscription.watchers.delete(client);
      if (subscription.watchers.size > 0 || !this.#end(uri, subscription) || session.generation === "stateless") return;
      session.request({ method: "resources/unsubscribe", params: { uri } }, this.own).catch(() => {});
    };
    subscription.watchers.add(client);
    client.watch.until.addEventListener("abort", remove, { signal: subscription.ending.signal });
    try {
      await subscription.agreed;
      return {};
    } catch (error) {
      this.#end(uri, subscription);
      throw error;
    }
  }

  /** An update may be of something inside the resource that was subscribed to. */
  tell({ method, params }: Message): void {
    const uri = textOf(params?.uri);
    for (const [watched, { watchers }] of this.#byUri) {
      if (uri !== watched && !uri.startsWith(watched.replace(/\/?$/, "/"))) continue;
      for (const client of watchers) client.tell({ method, params: { uri } });
    }
  }

  close(): void {
    for (const [uri, subscription] of this.#byUri) this.#lose(uri, subscription);
  }

  #subscribe(session: Session, uri: string): Subscription {
    const ending = new AbortController();
    const agreed =
      session.generation === "stateful"
        ? session.request({ method: "resources/subscribe", params: { uri } }, this.own)
        : new Promise((resolve, reject) => {
            const refused = serversOwnError({
              code: RPC_CODES.methodNotFound,
              message: "The server has no subscriptions.",
            });
            const onAcknowledged = ({ resourceSubscriptions }: JsonObject) =>
              listOf(resourceSubscriptions).length > 0 ? resolve({}) : reject(refused);
            const params = { notifications: { resourceSubscriptions: [uri] } };
            session
              .request(
                { method: "subscriptions/listen", params, onAcknowledged },
                { ...this.own, signal: ending.signal },
              )
              .then(() => reject(refused), reject)
              .then(() => agreed.then(() => this.#lose(uri, subscription)))
              .catch(() => {});
          });
    const subscription: Subscription = { watchers: new Set(), ending, agreed };
    this.#byUri.set(uri, subscription);
    return subscription;
  }

  #lose(uri: string, subscription: Subscription): void {
    if (this.#end(uri, subscription)) for (const { watch } of subscription.watchers) watch?.onLost();
  }

  /** False if it had ended. */
  #end(uri: string, { ending }: Subscription): boolean {
    if (ending.signal.aborted) return false;
    ending.abort();
    this.#byUri.delete(uri);
    if (this.#byUri.size === 0) this.onLastGone();
    return true;
  }
}
