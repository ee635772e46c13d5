import { defineFramework } from "../framework.ts";
import { addPattern, hasPath } from "../toolkit/routers.ts";

export const netHttp = defineFramework({
  appliesTo: { family: "go", imports: ["net/http"], calls: { "Handle|HandleFunc": hasPath } },
  isFallback: true,
  routers: { types: /ServeMux/, keeps: /^Handle(Func)?$/ },
  calls: { "Handle|HandleFunc": (call, found) => addPattern(call, found) },
  handlers: { "Handle|HandleFunc": hasPath },
});
