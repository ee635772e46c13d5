import type { Result } from "hono/router";
import { TrieRouter } from "hono/router/trie-router";

const MOST_REMEMBERED = 2000;

/** `/:server/…` rules out Hono's fast router, and calls come to the same few paths again and again. */
export class RememberingRouter<Handler> extends TrieRouter<Handler> {
  readonly #posts = new Map<string, Result<Handler>>();

  override match(method: string, path: string): Result<Handler> {
    if (method !== "POST") return super.match(method, path);
    if (this.#posts.size >= MOST_REMEMBERED) this.#posts.clear();
    const found = this.#posts.get(path) ?? super.match(method, path);
    this.#posts.set(path, found);
    return found;
  }
}
