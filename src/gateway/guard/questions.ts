import { type JsonObject, parseJson } from "../../base/json.ts";
import { objectOf } from "../../base/json-values.ts";
import {
  type Answers,
  type ClientSide,
  type Message,
  NoAnswer,
  RPC_CODES,
  TASK_STATUS,
} from "../upstreams/client-side.ts";
import type { Call, CallRequest, GuardContext, Middleware } from "./call.ts";
import { filterResult } from "./filter.ts";
import { scopeOf } from "./mask.ts";
import type { Tags } from "./masking/tags.ts";
import { mayCall } from "./policy.ts";
import { Restorer } from "./restore.ts";
import { withinBounds } from "./roots.ts";

/** A server may send news without end, so one call's go on record no more often than this. */
const RECORD_NEWS_EVERY_MS = 1000;

type Audited = <Result extends object>(request: CallRequest, work: () => Promise<Result>) => Promise<Result>;

/**
 * Stands between a native server and the client that it turns to. What the server says has been masked by the steps
 * inside this one, and goes on record here. The client's answers are treated as its arguments are.
 */
export const relayQuestions =
  (context: GuardContext, tags: Tags, audited: Audited): Middleware =>
  (next) =>
  async (call) => {
    const { client, caller, server, tool } = call;
    if (!client || server.source.kind !== "mcp") return next(call);
    const restorer = new Restorer(tags, call);
    const entryOf = ({ method, params }: Message): CallRequest => ({
      caller,
      serverName: server.name,
      toolName: method,
      arguments: { during: tool.name, ...params },
    });
    // A session goes on hearing from the server after its call, for only as long as it may make that call.
    const mayStillHear = () => mayCall(context.settings().policy, call, server.name, tool);
    let newsRecordedAt = Number.NEGATIVE_INFINITY;

    const ask: ClientSide["ask"] = async (questions, signal, resumption) => {
      if (!mayStillHear())
        throw new NoAnswer({
          code: RPC_CODES.methodNotFound,
          message: "The policy no longer lets this client be asked.",
        });
      await tags.save(scopeOf(call));
      const answering = client.ask(questions, signal, resumption).then((answers) => sent(answers, call, restorer));
      await Promise.all([answering, ...Object.values(questions).map((one) => audited(entryOf(one), () => answering))]);
      return answering;
    };
    const tell: ClientSide["tell"] = (news) => {
      if (!mayStillHear()) return;
      client.tell(news);
      if (news.method === TASK_STATUS || performance.now() - newsRecordedAt < RECORD_NEWS_EVERY_MS) return;
      newsRecordedAt = performance.now();
      audited(entryOf(news), async () => ({ saved: await tags.save(scopeOf(call)) })).catch(() => {});
    };
    const given = client.retry?.inputResponses;
    const retry = given ? { ...client.retry, inputResponses: sent(given, call, restorer) } : client.retry;
    const result = await next({ ...call, client: { ...client, retry, ask, tell } });
    return restorer.hasRestored ? filterResult(restorer.filter(), result) : result;
  };

function sent(answers: Answers, call: Call, restorer: Restorer): Answers {
  const restored = parseJson(restorer.restore(JSON.stringify(answers))) as JsonObject;
  for (const answer of Object.values(restored).map(objectOf)) {
    if (Array.isArray(answer.roots)) answer.roots = withinBounds(answer.roots, call);
  }
  return restored;
}
