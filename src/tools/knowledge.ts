import { breathe } from "../base/breathe.ts";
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
import { currentProject, placeOfCall } from "./project.ts";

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
      const folder = placeOfCall(args);
      const work = (reading: Reading) => {
        caveats = reading.caveats;
        options.signal?.throwIfAborted();
        const project = options.local ? currentProject(reading, folder) : undefined;
        return this.#answer(name, args, options, { ...reading, project });
      };
      const answer = await (this.options.asIndexed
        ? this.reader.read(options.caller, work)
        : this.reader.readCurrent(options.caller, work, folder));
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
    const circumstances = { caveats: reading.caveats, rootsFrom: local ? reading : undefined };
    const draft = await tool.run(input, {
      ...reading,
      maxTokens,
      sizeOf: (candidate) => wholeAnswer(candidate, circumstances).meta.tokens_estimate,
      toolsFor: async (operations) => (await this.options.toolsFor?.(operations, caller, reading)) ?? [],
    });
    await breathe();
    return cutToBudget(draft, { maxTokens, cursor, cursors: new Cursors([name, input], draft) }, circumstances);
  }
}
