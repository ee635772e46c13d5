import type { Caller } from "../base/caller.ts";
import { asLoregateError } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import type { LiveSettings } from "../base/settings/load.ts";
import { Caveats } from "../graph/caveats.ts";
import type { GraphNode } from "../graph/model.ts";
import type { Reading } from "../graph/reading.ts";
import { IndexReader } from "../indexer/reader.ts";
import { parseCall } from "./arguments.ts";
import { clipToBudget, cutToBudget, wholeAnswer } from "./budget.ts";
import { Cursors } from "./cursor.ts";
import { defaultBudget, type OperationTool } from "./define.ts";
import { type Answer, withMeta } from "./meta.ts";
import { currentProject } from "./project.ts";

export interface CallOptions {
  caller: Caller;
  /** Over stdio or the command line, where the caller can open the repositories' files. */
  local?: boolean;
  signal?: AbortSignal;
}

export interface CallResult {
  answer: Answer;
  /** The answer as JSON. */
  text: string;
  isError: boolean;
}

export interface KnowledgeOptions {
  /** Answers from the index as it is, for a caller that keeps it current itself. */
  asIndexed?: boolean;
  /** The gateway's tools that stand for these operations and that the caller may see. */
  toolsFor?(operations: readonly GraphNode[], caller: Caller, reading: Reading): Promise<OperationTool[]>;
}

const SMALLEST_BUDGET = 500;

/** The eight tools over one home, for any transport. */
export class Knowledge {
  readonly reader: IndexReader;

  constructor(
    home: Home,
    settings: LiveSettings,
    private readonly options: KnowledgeOptions = {},
  ) {
    this.reader = new IndexReader(home, settings);
  }

  /** Never throws: a bad call gets an answer with `error`. */
  async call(name: string, args: unknown, options: CallOptions): Promise<CallResult> {
    let caveats = new Caveats();
    try {
      const answer = await this.reader[this.options.asIndexed ? "read" : "readCurrent"](options.caller, (reading) => {
        caveats = reading.caveats;
        options.signal?.throwIfAborted();
        return this.#answer(name, args, options, reading);
      });
      return { answer, text: JSON.stringify(answer), isError: false };
    } catch (thrown) {
      if (process.env.LOREGATE_DEBUG) console.error(thrown);
      const error = asLoregateError(thrown).toJSON();
      const answer = clipToBudget(withMeta({ error }, [], false, { caveats }), SMALLEST_BUDGET);
      return { answer, text: JSON.stringify(answer), isError: true };
    }
  }

  close(): Promise<void> {
    return this.reader.close();
  }

  async #answer(name: string, args: unknown, { caller, local }: CallOptions, reading: Reading): Promise<Answer> {
    const { tool, input, cursor, ...call } = parseCall(name, args, reading.settings.limits);
    const maxTokens = call.maxTokens ?? defaultBudget(tool, input, reading.settings);
    const circumstances = { caveats: reading.caveats, rootsFrom: local ? reading.catalog : undefined };
    const draft = await tool.run(input, {
      ...reading,
      project: local ? currentProject(reading) : undefined,
      maxTokens,
      sizeOf: (candidate) => wholeAnswer(candidate, circumstances).meta.tokens_estimate,
      toolsFor: async (operations) => (await this.options.toolsFor?.(operations, caller, reading)) ?? [],
    });
    return cutToBudget(draft, { maxTokens, cursor, cursors: new Cursors([name, input], draft) }, circumstances);
  }
}
