// Many named parts in one file, each read when it is wanted. The file stays open, so a server outlives an upgrade.
import { openSync, readSync } from "node:fs";

/** The first line lists the parts, after its own length. It is a comment, so that an archive of scripts is a script. */
type Contents = Record<string, [start: number, length: number, firstLine: number]>;

const LENGTH_BYTES = 10;

export class Archive {
  readonly contents: Contents;
  readonly #descriptor: number;
  readonly #start: number;

  constructor(file: string) {
    this.#descriptor = openSync(file, "r");
    const length = Number(this.#bytes(0, LENGTH_BYTES).toString().slice("//".length));
    this.contents = JSON.parse(this.#bytes(LENGTH_BYTES, length).toString());
    this.#start = LENGTH_BYTES + length;
  }

  read(name: string): Buffer | undefined {
    const part = this.contents[name];
    return part && this.#bytes(this.#start + part[0], part[1]);
  }

  #bytes(start: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafeSlow(length);
    readSync(this.#descriptor, bytes, 0, length, start);
    return bytes;
  }
}

export function archiveOf(parts: ReadonlyMap<string, Buffer>): Buffer {
  const contents: Contents = {};
  let start = 0;
  let line = 1;
  for (const [name, bytes] of parts) {
    contents[name] = [start, bytes.length, line];
    start += bytes.length;
    for (let at = bytes.indexOf("\n"); at >= 0; at = bytes.indexOf("\n", at + 1)) line++;
  }
  const list = Buffer.from(`${JSON.stringify(contents)}\n`);
  return Buffer.concat([Buffer.from(`//${list.length}`.padEnd(LENGTH_BYTES)), list, ...parts.values()]);
}
