import { defineFramework } from "../framework.ts";
import { readApi } from "../toolkit/api-definitions.ts";
import { holder } from "../toolkit/stub-origins.ts";
import { addDescribed, addHeirs, addRegistration, type Naming, stemOf } from "../toolkit/stubs.ts";

const baseNaming: Naming = (name, outer) =>
  /^(Iface|AsyncIface|IAsync|ISync)$/.test(name) ? holder(outer) : stemOf(/^(\w+)SyncHandler$/, name);
const processorNaming: Naming = (name, outer) => stemOf(/^(?:New(\w+)|(\w+)Sync)Processor$/, name) ?? holder(outer);

export const thrift = defineFramework({
  appliesTo: { files: /\.thrift$/, everywhere: true },
  text: readApi,
  calls: {
    createServer: addDescribed,
    "(New\\w+|\\w+Sync|Async)?Processor": (call, found) => addRegistration(call, found, call.args[0], processorNaming),
  },
  handlers: { createServer: "entries" },
  file: (file, found) => addHeirs(file, found, baseNaming),
});
