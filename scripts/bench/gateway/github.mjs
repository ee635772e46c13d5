// GitHub's REST description (MIT, GitHub, Inc.), which is large and has an example of nearly every reply.
import { readFileSync } from "node:fs";
import { peerFile } from "./processes.mjs";

export const githubDescription = () => peerFile("@octokit/openapi", "24.0.0", "generated/api.github.com.json");

/** The JSON replies that it gives as examples, by operation id. Operations share some. */
export function exampleReplies() {
  const api = JSON.parse(readFileSync(githubDescription(), "utf8"));
  const resolved = (node) =>
    node.$ref
      ? node.$ref
          .split("/")
          .slice(1)
          .reduce((at, key) => at[key], api)
      : node;
  const repliesOf = ({ responses = {} }) =>
    Object.values(responses)
      .flatMap((response) => Object.values(resolved(response).content ?? {}))
      .flatMap(({ examples = {} }) => Object.values(examples).map((example) => resolved(example).value))
      .filter((value) => value && typeof value === "object");
  const operations = Object.values(api.paths).flatMap(Object.values);
  return new Map(operations.map((operation) => [operation.operationId, repliesOf(operation)]));
}
