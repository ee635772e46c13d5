// OpenAPI files, and the interfaces that generators make of them. Their methods are named after `operationId`.
import { defineFramework } from "../framework.ts";
import { readApi } from "../toolkit/api-definitions.ts";
import { addHeirs } from "../toolkit/stubs.ts";

const BASE = /[a-z\d](Api|ApiDelegate|APIServicer|ApiServicer|ApiController)$|^(Strict)?ServerInterface$/;

export const openapi = defineFramework({
  appliesTo: { files: /\.(ya?ml|json)$/i, everywhere: true },
  text: readApi,
  file: (file, found) => addHeirs(file, found, (name) => (BASE.test(name) ? [] : undefined)),
});
