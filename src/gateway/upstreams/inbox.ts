/** What has arrived on a connection. Chunks are joined only when they are read, so a long reply is copied once. */
export class Inbox {
  size = 0;
  #chunks: Buffer[] = [];

  add(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.size += chunk.length;
  }

  /** At least `count` bytes from the start, or undefined until they are there. */
  peek(count: number): Buffer | undefined {
    if (this.size < count) return undefined;
    if ((this.#chunks[0]?.length ?? 0) < count) this.#chunks = [Buffer.concat(this.#chunks, this.size)];
    return this.#chunks[0];
  }

  take(count: number): Buffer | undefined {
    const head = this.peek(count);
    if (!head) return undefined;
    if (head.length > count) this.#chunks[0] = head.subarray(count);
    else this.#chunks.shift();
    this.size -= count;
    return head.subarray(0, count);
  }
}
