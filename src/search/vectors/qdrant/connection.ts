import { messageOf } from "../../../base/errors.ts";
import { type Diagnosis, RemoteBackend } from "../../../base/remote-backend.ts";
import { scrubberOf } from "../../../base/scrub.ts";
import type { Settings } from "../../../base/settings/schema.ts";
import { type QdrantClient, QdrantRefusal, qdrantClient } from "./client.ts";

type VectorSettings = Settings["vectors"];
type Request<Result> = (client: QdrantClient) => Promise<Result>;

const WRITE_TIMEOUT_MS = 120_000;
const FIRST_CONTACT_FACTOR = 4;

let current: { key: string; connection: QdrantConnection } | undefined;

/** The process's one connection. It is replaced when the settings change. */
export function connectQdrant(settings: VectorSettings): QdrantConnection {
  const key = JSON.stringify(settings);
  if (current?.key !== key) current = { key, connection: new QdrantConnection(settings) };
  return current.connection;
}

export class QdrantConnection {
  readonly name: string;
  readonly #client: QdrantClient;
  readonly #backend: RemoteBackend;

  constructor(private readonly settings: VectorSettings) {
    const { origin, host, pathname } = new URL(settings.url);
    const prefix = pathname.replace(/\/$/, "");
    this.name = `Qdrant at ${host}${prefix}`;
    this.#client = qdrantClient(origin + prefix, settings.api_key, WRITE_TIMEOUT_MS);
    this.#backend = new RemoteBackend({
      name: this.name,
      timeoutSetting: "vectors.timeout_ms",
      probe: async () => current?.connection !== this || this.#client.getCollections(),
      diagnose: (error) => diagnose(error, settings),
    });
  }

  /** For an answer that somebody waits for. */
  read<Result>(request: Request<Result>): Promise<Result> {
    return this.#backend.call(this.settings.timeout_ms, () => request(this.#client));
  }

  /** A small request that shows whether larger ones are worth their wait. */
  contact<Result>(request: Request<Result>): Promise<Result> {
    return this.#backend.call(FIRST_CONTACT_FACTOR * this.settings.timeout_ms, () => request(this.#client));
  }

  write<Result>(request: Request<Result>): Promise<Result> {
    return this.#backend.call(WRITE_TIMEOUT_MS, () => request(this.#client));
  }
}

export function statusOf(error: unknown): number | undefined {
  return error instanceof QdrantRefusal ? error.status : undefined;
}

function diagnose(error: unknown, { api_key }: VectorSettings): Diagnosis {
  const status = statusOf(error);
  if (status === 401 || status === 403) {
    const hint = "Correct vectors.api_key in loregate.yaml; the key has to allow writing.";
    return { fault: "refuses the key", hint, isRefusal: true };
  }
  if (status === undefined) {
    return { fault: "cannot be reached", hint: "Start it, or correct vectors.url (its HTTP port) in loregate.yaml." };
  }
  const reason = ` ${messageOf(error)}`.trimEnd().slice(0, 200);
  return {
    fault: `answered ${status}${scrubberOf([api_key], 1)(reason)}`,
    hint: "Check vectors.url and the server's log, then run `loregate index`.",
  };
}
