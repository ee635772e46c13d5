// A router that no import gives away, as in `module.exports = (app) => app.get("/pets", list)`, or of another library.
import { defineFramework, type Outline } from "../framework.ts";
import {
  addGroup,
  addMount,
  addRouteAfterMethod,
  addVerbRoute,
  GO_VERBS,
  hasPath,
  SCRIPT_VERBS,
} from "../toolkit/routers.ts";

const VERBS = `${SCRIPT_VERBS}|${GO_VERBS}`;
const takesPath = ({ label }: Outline) => Boolean(label?.includes("/"));

export const anyRouter = defineFramework({
  appliesTo: {
    family: ["typescript", "go"],
    calls: {
      [`${VERBS}|use|Handle|Mount`]: (call) => takesPath(call) && call.argumentCount > 1,
      "route|Group|Route": takesPath,
    },
  },
  isFallback: true,
  routers: { types: /(^|\.)(New)?Router\b|router\.New$/, keeps: /^(all|use|Use|Any|All|With\w*)$/ },
  calls: {
    [VERBS]: addVerbRoute,
    Handle: addRouteAfterMethod,
    "use|Mount": addMount,
    "Group|Route": addGroup,
    route: (call, found) => call.args.length === 1 && !call.option("url") && addGroup(call, found),
  },
  handlers: { [`${VERBS}|Handle`]: hasPath },
});
