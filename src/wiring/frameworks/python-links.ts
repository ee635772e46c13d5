// The addresses that Python's web frameworks make from a route's name.
import { defineFramework } from "../framework.ts";

export const pythonLinks = defineFramework({
  appliesTo: { family: "python", imports: [/^(flask|quart|django|starlette|fastapi|rest_framework)/] },
  calls: {
    "url_for|url_path_for|reverse|reverse_lazy|redirect|resolve_url": (call, found) => found.link(call.args[0]),
  },
});
