import type { Registry } from "./registry.ts";

const LOOK_AGAIN_AFTER_MS = 5000;

/** A withheld tool gets no call, so no connection would ever notice that its text has gone back to the approved one. */
export class SecondLooks {
  readonly #recent = new Map<string, Promise<unknown>>();

  constructor(private readonly registry: Registry) {}

  /** Reads the server anew, unless that was just done. If it cannot be read, the tool stays withheld. */
  take(server: string): Promise<unknown> {
    const look =
      this.#recent.get(server) ??
      this.registry
        .refresh(server, { id: "gateway" })
        .catch(() => {})
        .finally(() => setTimeout(() => this.#recent.delete(server), LOOK_AGAIN_AFTER_MS).unref());
    this.#recent.set(server, look);
    return look;
  }
}
