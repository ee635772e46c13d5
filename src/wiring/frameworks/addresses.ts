// The addresses of other services: in literals, in scripts, and in an application's own configuration.
import { defineFramework } from "../framework.ts";
import { addPort, addSetting, keptFor, SERVED_SETTINGS, settingsIn } from "../toolkit/deployment.ts";
import type { TextFound } from "../toolkit/found.ts";
import { destinationOf } from "../toolkit/hosts.ts";
import { textOf } from "../toolkit/text.ts";

const INNER_ADDRESS =
  /^(https?|wss?|grpcs?|lb|dns|https\+http):\/\/+[a-zA-Z][\w-]*(\.[\w.-]*(svc|local|internal))?([:/]|$)|^[a-z][\w-]*:\d{4,5}$/;
const CONFIGURATION =
  /\/((application|bootstrap)(-\w+)?\.(ya?ml|properties)|(apps|launchS)ettings(\.\w+)?\.json|(config|settings)(\/\w+|[.-]\w+)?\.(ya?ml|json))$|\.sh$/;
const OF_THE_JVM = /\/resources\/(config\/)?(application|bootstrap)[^/]*$/;

export const addresses = defineFramework({
  appliesTo: { files: new RegExp(`${CONFIGURATION.source}|${SERVED_SETTINGS.source}`), everywhere: true },
  strings: { matching: INNER_ADDRESS, rule: (url, found) => addAddress(textOf(url), found) },
  calls: {
    // A registry, or Dapr, is asked for a service by its name.
    "getInstances|getNextServerFromEureka|CreateInvokeHttpClient|InvokeMethod\\w*|invoke_method|[dD]iscover(_?[sS]ervice)?"(
      { args },
      found,
    ) {
      const name = args.map(textOf).find((text) => /^[a-z][\w-]+$/i.test(text));
      if (name) addAddress(name, found);
    },
  },
  async text({ path, text }, found) {
    if (path.endsWith(".sh")) {
      for (const [url] of text.replace(/^[ \t]*#.*/gm, "").matchAll(/https?:\/\/[^\s"']+/g)) addAddress(url, found);
      return;
    }
    // A ConfigMap is often called `config.yaml`. Its addresses are those of the containers that take it.
    if (/^kind: *ConfigMap\b/m.test(text)) return;
    const owner = keptFor(path);
    for (const [key, value] of await settingsIn(path, text)) {
      if (key.endsWith(".applicationUrl"))
        for (const [, port] of String(value).matchAll(/:(\d+)/g)) addPort(port, found);
      if (path.endsWith("/launchSettings.json")) continue;
      if (
        key === "spring.application.name" &&
        typeof value === "string" &&
        path.includes("/src/main/") &&
        owner === undefined
      )
        found.add({ kind: "deployable", folder: path.replace(/\/src\/main\/.*/, ""), name: value });
      if (/^(server|quarkus\.http|grpc\.server)\.port$/.test(key) && owner !== "") addPort(value, found, owner);
      addSetting(key, value, owner, found, owner !== undefined || OF_THE_JVM.test(path));
    }
  },
});

function addAddress(url: string, found: TextFound): void {
  const to = destinationOf(url.replace(/:\{\}.*/, ""));
  // A literal with `localhost` is more often an allowed origin than a callee.
  if (to && to.port === undefined) found.add({ kind: "address", to });
}
