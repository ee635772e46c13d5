import * as z from "zod";

const limit = (value: number, meaning: string) => z.int().positive().default(value).describe(meaning);
const MB = 1024 * 1024;

export const limitSettings = z.strictObject({
  file_bytes: limit(2 * MB, "A larger source file is skipped"),
  query_chars: limit(32_000, "The longest query or task"),
  graph_depth: limit(20, "The most edges that a traversal follows"),
  request_bytes: limit(8 * MB, "The largest HTTP request"),
  json_depth: limit(200, "The deepest nesting in a request's JSON"),
  connections_per_caller: limit(1024, "The most requests and streams that a caller has open, and the most sessions"),
  unread_seconds: limit(60, "A client that reads nothing of its response for this long is disconnected"),
  definition_bytes: limit(64 * MB, "The largest API description"),
  reply_bytes: limit(64 * MB, "The largest reply of an upstream"),
  reply_seconds: limit(60, "The longest wait for an upstream's answer, or for its next word of progress"),
  call_seconds: limit(3600, "The longest that progress, questions and tasks can make a call last"),
  question_seconds: limit(600, "The longest wait for a client's answer to an upstream's question"),
  drain_seconds: limit(20, "When loregate is asked to stop, the longest wait for the calls under way"),
  idle_seconds: limit(300, "An upstream that has had no call for this long is disconnected, and its process ended"),
  result_tokens: limit(20_000, "Over MCP, a larger result is stored and read in parts"),
  stored_bytes: limit(1024 * MB, "The room for stored results; the oldest go first"),
  stored_hours: limit(24, "How long a stored result is kept"),
  upstream_connections: limit(256, "The most connections to MCP servers, each a process or a session"),
  calls_in_flight: limit(64, "The most calls at a time to one upstream"),
});

export type Limits = z.infer<typeof limitSettings>;
