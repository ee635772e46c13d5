import { LoregateError } from "./errors.ts";

const PROBE_EVERY_MS = 1000;
/** Repeated wrong passwords lock the account for its other clients too. */
const PROBE_REFUSED_EVERY_MS = 30_000;

export interface Diagnosis {
  /** Completes a sentence that begins with the backend's name. It holds no credential. */
  fault: string;
  hint: string;
  isRefusal?: boolean;
}

export interface BackendDescription {
  /** Such as "Neo4j at 127.0.0.1:7687". */
  name: string;
  /** The least request that shows it to be back. */
  probe(): Promise<unknown>;
  diagnose(error: unknown): Diagnosis;
  /** The setting that bounds a request. */
  timeoutSetting: string;
}

/** A server that may fail. After one failure calls are refused at once, until a probe in the background succeeds. */
export class RemoteBackend {
  #outage: LoregateError | undefined;

  constructor(private readonly backend: BackendDescription) {}

  /** Why calls are refused at present. */
  get outage(): LoregateError | undefined {
    return this.#outage;
  }

  async call<Result>(timeoutMs: number, work: () => Promise<Result>): Promise<Result> {
    if (this.#outage) throw this.#outage;
    try {
      return await withinTime(timeoutMs, work());
    } catch (thrown) {
      throw this.#fail(thrown, !this.#outage);
    }
  }

  #fail(thrown: unknown, probeLater: boolean): LoregateError {
    const { name, diagnose, timeoutSetting } = this.backend;
    const slow = { fault: "does not answer in time", hint: `Check the server, or raise ${timeoutSetting}.` };
    const { fault, hint, isRefusal }: Diagnosis = thrown instanceof TooSlow ? slow : diagnose(thrown);
    this.#outage = new LoregateError("backend_unavailable", `${name} ${fault}.`, hint);
    if (probeLater) setTimeout(() => this.#probe(), isRefusal ? PROBE_REFUSED_EVERY_MS : PROBE_EVERY_MS).unref();
    return this.#outage;
  }

  async #probe(): Promise<void> {
    try {
      await withinTime(5 * PROBE_EVERY_MS, this.backend.probe());
      this.#outage = undefined;
    } catch (thrown) {
      this.#fail(thrown, true);
    }
  }
}

class TooSlow extends Error {}

function withinTime<Result>(timeoutMs: number, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new TooSlow()), timeoutMs);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
