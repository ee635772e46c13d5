// Connect and Twirp, which serve Protobuf's services over plain HTTP.
import { defineFramework } from "../framework.ts";
import { addDescribed, addRegistration, stemOf } from "../toolkit/stubs.ts";

export const connect = defineFramework({
  appliesTo: { family: ["go", "typescript"] },
  calls: {
    service: addDescribed,
    "New\\w+(Handler|Server)": (call, found) =>
      addRegistration(call, found, call.args[0], (name) => stemOf(/^New(\w+)(?:Handler|Server)$/, name)),
  },
  handlers: { service: "entries" },
});
