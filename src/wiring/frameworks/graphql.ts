// GraphQL's schemas and operations, in files of their own and in strings of any language.
import { defineFramework } from "../framework.ts";
import { scanDocument } from "../toolkit/graphql.ts";
import { textOf } from "../toolkit/text.ts";

const DOCUMENT =
  /^(\s|\{\}|#.*\n)*(query|mutation|subscription)\b\s*\w*\s*(\([^()]*\)\s*)?\{\s*\w|\btype (Query|Mutation|Subscription)\s*\{/;

export const graphql = defineFramework({
  appliesTo: { files: /\.(graphqls?|gql)$/, everywhere: true },
  text: ({ text }, found) => scanDocument(text, found),
  strings: { matching: DOCUMENT, rule: (document, found) => scanDocument(textOf(document), found) },
});
