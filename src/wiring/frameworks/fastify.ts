import { folderOf } from "../../languages/linking/project.ts";
import { defineFramework } from "../framework.ts";
import type { Found } from "../toolkit/found.ts";
import { addRoute, addVerbRoute, hasPath, passedTo, receivingRouter, SCRIPT_VERBS } from "../toolkit/routers.ts";
import type { Term } from "../toolkit/term.ts";
import { methodsOf, textOf } from "../toolkit/text.ts";

export const fastify = defineFramework({
  appliesTo: {
    family: "typescript",
    imports: ["fastify", "fastify-plugin", "@fastify"],
    calls: {
      route: (call) => hasPath(call) && call.argumentCount === 1,
      register: ({ receiver }) => /^(fastify|instance|app|server)$/.test(receiver),
    },
  },
  routers: { types: /^fastify\b/, keeps: /^(register|withTypeProvider)$/ },
  calls: {
    [SCRIPT_VERBS]: addVerbRoute,
    route(call, found) {
      const path = call.option("url", "path");
      if (path) addRoute(call, found, { path, methods: methodsOf(call.option("method")) });
    },
    register: addPlugin,
  },
  handlers: { [`${SCRIPT_VERBS}|route`]: hasPath },
});

function addPlugin(call: Term, found: Found): void {
  const [written] = call.args;
  if (!written || !call.receiver) return;
  const plugin = written.target();
  const folder = call.option("dir");
  const prefix = textOf(call.option("prefix") ?? call.option("options")?.entry("prefix") ?? "");
  // The autoloader mounts the plugins of a folder, each under the name of its own folder.
  if (folder && /autoload/i.test(written.name)) {
    const name = textOf(folder.origin().args.at(-1) ?? folder).replace(/^(\{\}|\.)?\//, "");
    found.add({
      kind: "folderMount",
      folder: `${folderOf(call.file.path)}/${name}`,
      parent: receivingRouter(call, found),
      prefix,
    });
  } else if (plugin) found.mount(passedTo(plugin, 0), receivingRouter(call, found), prefix);
}
