import type { RequestContext, UpstreamEvents } from "../adapter.ts";
import { withDeadline } from "../deadline.ts";
import type { Source } from "../source.ts";
import { openSession } from "./open-session.ts";
import type { Session } from "./session.ts";

/** A server need not announce a change, and a remote one may have been replaced without our noticing. */
const TRUST_LIST_MS = { process: 60_000, remote: 5000 };
const WAIT_FOR_MORE_CHANGES_MS = 100;

/** One session as its callers share it. Opening and listing belong to none of them, so one who gives up stops no other. */
export class Connection {
  inFlight = 0;
  readonly #opening: Promise<Session>;
  readonly #closed = new AbortController();
  #session: Session | undefined;
  #hasFailed = false;
  #listing: Promise<void> | undefined;
  #listedAt = Number.NEGATIVE_INFINITY;
  #relistTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly source: Source,
    private readonly events: UpstreamEvents,
    private readonly shared: Pick<RequestContext, "headers" | "limits">,
  ) {
    const signal = AbortSignal.any([
      this.#closed.signal,
      AbortSignal.timeout((shared.limits.reply_seconds + 1) * 1000),
    ]);
    this.#opening = openSession(source, { ...shared, signal });
    this.#opening.then(
      (session) => {
        this.#session = session;
        session.listenForChanges((method) => this.#onListChanged(session, method));
      },
      () => {
        this.#hasFailed = true;
      },
    );
  }

  get isUsable(): boolean {
    return !this.#hasFailed && this.#session?.isUsable !== false;
  }

  session(): Promise<Session> {
    return this.#opening;
  }

  /** Makes sure that the gateway knows the tools as the server has them now. */
  async checkTools(session: Session): Promise<void> {
    const isOld = () => performance.now() - this.#listedAt > TRUST_LIST_MS[this.source.command ? "process" : "remote"];
    // A list that was asked for before the last change does not count.
    if (this.#listing) await this.#listing;
    if (isOld()) this.#listing ??= this.#list(session);
    if (this.#listing) await this.#listing;
  }

  async close(): Promise<void> {
    clearTimeout(this.#relistTimer);
    this.#closed.abort();
    await this.#opening.then(
      (session) => session.close(),
      () => {},
    );
  }

  async #list(session: Session): Promise<void> {
    this.#listedAt = performance.now();
    try {
      const read = (signal: AbortSignal) => session.read({ ...this.shared, signal });
      this.events.onReading(await withDeadline("The server", this.shared.limits, this.#closed.signal, read));
    } catch (error) {
      this.#listedAt = Number.NEGATIVE_INFINITY;
      throw error;
    } finally {
      this.#listing = undefined;
    }
  }

  #onListChanged(session: Session, method: string): void {
    if (method !== "notifications/tools/list_changed") {
      this.events.onListsChanged();
      return;
    }
    this.#listedAt = Number.NEGATIVE_INFINITY;
    this.#relistTimer ??= setTimeout(() => {
      this.#relistTimer = undefined;
      // If it fails, the next call lists again and reports why.
      this.checkTools(session).catch(() => {});
    }, WAIT_FOR_MORE_CHANGES_MS).unref();
  }
}
