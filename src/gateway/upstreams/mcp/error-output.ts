import { StringDecoder } from "node:string_decoder";

const LAST_WORDS_CHARS = 1500;
const WRITE_EVERY_MS = 200;
/** Of a flood, only this much of each interval's end is logged. */
const MOST_CHARS = 32_768;

/** What a process writes to standard error. It goes to the log in whole lines, since half a secret is not recognised. */
export class ErrorOutput {
  readonly #decoder = new StringDecoder();
  #last = "";
  #unwritten = "";
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly log: (text: string) => void = () => {}) {}

  get lastWords(): string {
    return (this.#last.length < LAST_WORDS_CHARS ? this.#last : this.#last.replace(/^\S*/, "…")).trim();
  }

  add(chunk: Buffer): void {
    const text = this.#decoder.write(chunk);
    this.#last = (this.#last + text).slice(-LAST_WORDS_CHARS);
    this.#unwritten += text;
    if (this.#unwritten.length > MOST_CHARS) this.#unwritten = this.#unwritten.slice(-MOST_CHARS).replace(/^\S*/, "…");
    this.#timer ??= setTimeout(() => this.#write(this.#unwritten.lastIndexOf("\n") + 1), WRITE_EVERY_MS).unref();
  }

  end(note = ""): void {
    this.#unwritten += note && `\n${note}`;
    this.#write(this.#unwritten.length);
  }

  #write(end: number): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (end > 0) this.log(this.#unwritten.slice(0, end));
    this.#unwritten = this.#unwritten.slice(end);
  }
}
