import { setTimeout as sleep } from "node:timers/promises";
import type { Listing, RequestContext, UpstreamEvents } from "../adapter.ts";
import type { Message } from "../client-side.ts";
import { withDeadline } from "../deadline.ts";
import type { CountedConnection } from "../open-connections.ts";
import type { Source } from "../source.ts";
import { Audience } from "./audience.ts";
import { type Opening, openSession, usualGeneration } from "./open-session.ts";
import type { Listener } from "./rpc.ts";
import type { Generation, Session } from "./session.ts";
import { Subscriptions } from "./subscriptions.ts";

/** A server need not announce a change, and a remote one may have been replaced without our noticing. */
const TRUST_LIST_MS = { process: 60_000, remote: 5000 };
const WAIT_FOR_MORE_CHANGES_MS = 100;
/** A server does not say when it has taken in its roots. */
const TIME_TO_TAKE_ROOTS_MS = 100;

export interface Wanted extends Omit<Opening, "listener"> {
  /** The same for clients that can do the same. */
  key: string;
  onClosed(closing: Promise<void>): void;
}

/** One session as its callers share it. Opening and listing belong to none of them, so one who gives up stops no other. */
export class Connection implements CountedConnection {
  readonly holder: string;
  usedAt = performance.now();
  readonly audience: Audience;
  readonly subscriptions: Subscriptions;
  readonly listing: Listing;
  readonly opened: Promise<Session>;
  readonly #own: RequestContext;
  readonly #closed = new AbortController();
  readonly #idleTimer: NodeJS.Timeout;
  #session: Session | undefined;
  #isRetired = false;
  #closing: Promise<void> | undefined;
  #listing: Promise<void> | undefined;
  #listedAt = Number.NEGATIVE_INFINITY;
  #relistTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly source: Source,
    private readonly events: UpstreamEvents,
    readonly asked: Wanted,
    { headers, limits, log, callerId = "" }: RequestContext,
  ) {
    this.holder = callerId;
    this.#own = { headers, limits, log, signal: this.#closed.signal };
    this.audience = new Audience(Boolean(asked.declared.roots), () =>
      this.#session?.notify("notifications/roots/list_changed"),
    );
    this.listing = events.newListing({ callerId, headers });
    this.subscriptions = new Subscriptions(this.#own, () => this.#onReleased());
    this.#idleTimer = setTimeout(() => this.isIdle && this.close(), limits.idle_seconds * 1000).unref();
    const listener: Listener = {
      onRequest: (...request) => this.audience.ask(...request),
      onNotification: (news, during) => this.#hear(news, during),
      onClose: () => this.#session && this.retire(),
    };
    const open = (signal: AbortSignal) => openSession(source, { ...asked, listener }, { ...this.#own, signal });
    const late = AbortSignal.timeout((limits.reply_seconds + 1) * 1000);
    this.opened = open(AbortSignal.any([this.#closed.signal, late]));
    this.opened.then(
      (session) => {
        this.#session = session;
        this.subscriptions.listenForChanges(session);
      },
      () => this.retire(),
    );
  }

  get generation(): Generation {
    return this.#session?.generation ?? this.asked.generation;
  }

  get isUsable(): boolean {
    return !this.#isRetired && this.#session?.isUsable !== false && !this.listing.isOutdated;
  }

  get isIdle(): boolean {
    return this.audience.calls.size === 0 && this.subscriptions.size === 0;
  }

  leave(call: RequestContext): void {
    this.audience.leave(call);
    this.#onReleased();
  }

  /** Makes sure that the gateway knows the tools as the server has them now. Undefined if it does. */
  checkTools(session: Session): Promise<void> | undefined {
    const isOld = () => performance.now() - this.#listedAt > TRUST_LIST_MS[this.source.command ? "process" : "remote"];
    if (!this.#listing && !isOld()) return undefined;
    return (async () => {
      // A list that was asked for before the last change does not count.
      if (this.#listing) await this.#listing;
      if (isOld()) this.#listing ??= this.#list(session);
      if (this.#listing) await this.#listing;
    })();
  }

  /** A server that starts with the first call asks for its roots just then, and the call must not overtake them. */
  async giveRoots(): Promise<void> {
    const given = this.audience.rootsGiven;
    await given?.then(() => sleep(TIME_TO_TAKE_ROOTS_MS));
    if (this.audience.rootsGiven === given) this.audience.rootsGiven = undefined;
  }

  /** It takes no more calls, and closes when those under way have ended. */
  retire(): void {
    this.#isRetired = true;
    if (this.audience.calls.size === 0) void this.close();
  }

  close(): Promise<void> {
    if (this.#closing) return this.#closing;
    this.#isRetired = true;
    clearTimeout(this.#relistTimer);
    clearTimeout(this.#idleTimer);
    this.#closing = this.opened.then(
      (session) => session.close(),
      () => {},
    );
    this.#closed.abort();
    this.audience.close();
    this.subscriptions.close();
    this.asked.onClosed(this.#closing);
    return this.#closing;
  }

  #onReleased(): void {
    if (this.#isRetired) this.retire();
    else {
      this.usedAt = performance.now();
      this.#idleTimer.refresh();
    }
  }

  async #list(session: Session): Promise<void> {
    this.#listedAt = performance.now();
    try {
      const read = (signal: AbortSignal) => session.read({ ...this.#own, signal });
      const reading = await withDeadline("The server", this.#own.limits, this.#closed.signal, read);
      this.listing.take(reading, session.generation !== usualGeneration(this.source));
    } catch (error) {
      this.#listedAt = Number.NEGATIVE_INFINITY;
      throw error;
    } finally {
      this.#listing = undefined;
    }
  }

  #hear(news: Message, during: RequestContext | undefined): void {
    const { method } = news;
    if (method === "notifications/resources/updated") this.subscriptions.tell(news);
    else if (method === "notifications/message" || method === "notifications/elicitation/complete")
      this.audience.tell(news, during);
    else if (method === "notifications/tools/list_changed") this.#listSoon();
    else if (method.endsWith("/list_changed")) this.events.onListsChanged();
  }

  #listSoon(): void {
    this.#listedAt = Number.NEGATIVE_INFINITY;
    this.#relistTimer ??= setTimeout(() => {
      this.#relistTimer = undefined;
      // If it fails, the next call lists again and reports why.
      if (this.#session) this.checkTools(this.#session)?.catch(() => {});
    }, WAIT_FOR_MORE_CHANGES_MS).unref();
  }
}
