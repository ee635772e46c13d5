// OpenAPI files, and the interfaces that generators make of them. Their methods are named after `operationId`.
import { defineFramework } from "../framework.ts";
import { readApi } from "../toolkit/api-definitions.ts";
import { holdsStubs } from "../toolkit/stub-origins.ts";
import { addHeirs, addImplementation } from "../toolkit/stubs.ts";

const BASE = /[a-z\d](Api|ApiDelegate|APIServicer|ApiServicer|ApiController)$|^(Strict)?ServerInterface$/;

export const openapi = defineFramework({
  appliesTo: { files: /\.(ya?ml|json)$/i, everywhere: true },
  text: readApi,
  calls: {
    // oapi-codegen's, which are given the object that has the handlers.
    "Handler(FromMux\\w*|WithOptions)?|RegisterHandlers\\w*|NewStrictHandler\\w*"(call, found) {
      const generated = call.file.language.name === "go" ? call.soleCallee?.symbol.file : undefined;
      const server = call.args[Number(call.name.startsWith("Register"))];
      if (generated && server && holdsStubs(call.resolver, generated))
        addImplementation([], generated.path, server, found);
    },
  },
  file: (file, found) => addHeirs(file, found, (name) => (BASE.test(name) ? [] : undefined)),
});
