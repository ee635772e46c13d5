import type { FileFacts, Workspace } from "../../languages/facts.ts";

/** What the index holds for the linker, from its database or from the thread that has that open. */
export interface FactsSource {
  json(path: string): string | undefined;
  listed(key: string): string[];
  defining(name: string): string[];
}

/** Parsed facts take several times their JSON's size, so only this much JSON is kept parsed. */
const MAX_PARSED_CHARS = 40_000_000;

/** The linker's view of the workspace. It asks its source for each thing once. */
export class ParsedFacts implements Workspace {
  readonly #parsed = new Map<string, FileFacts | undefined>();
  readonly #listed = new Map<string, string[]>();
  readonly #defining = new Map<string, string[]>();
  #chars = 0;

  constructor(private readonly source: FactsSource) {}

  get isFull(): boolean {
    return this.#chars > MAX_PARSED_CHARS;
  }

  facts(path: string): FileFacts | undefined {
    if (!this.#parsed.has(path)) {
      const json = this.source.json(path);
      this.#parsed.set(path, json && JSON.parse(json));
      this.#chars += json?.length ?? 0;
    }
    return this.#parsed.get(path);
  }

  listed(key: string): readonly string[] {
    const paths = this.#listed.get(key) ?? this.source.listed(key);
    this.#listed.set(key, paths);
    return paths;
  }

  defining(name: string): readonly string[] {
    const paths = this.#defining.get(name) ?? this.source.defining(name);
    this.#defining.set(name, paths);
    return paths;
  }
}
