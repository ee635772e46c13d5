// The addresses of other services: in literals, in scripts, and in an application's own configuration.
import { defineFramework } from "../framework.ts";
import { addSetting, mappingsIn } from "../toolkit/deployment.ts";
import type { TextFound } from "../toolkit/found.ts";
import { destinationOf } from "../toolkit/hosts.ts";
import { textOf } from "../toolkit/text.ts";

const INNER_URL = /^(https?|wss?|grpcs?|lb|dns|https\+http):\/\/+[a-z][\w-]*(\.[\w.-]*(svc|local|internal))?([:/]|$)/;
const CONFIGURATION =
  /\/((application|bootstrap)(-\w+)?\.(ya?ml|properties)|appsettings(\.\w+)?\.json|(config|settings)(\/\w+)?\.(ya?ml|json))$|\.sh$/;
const DEEPEST_KEY = 8;

export const addresses = defineFramework({
  appliesTo: { files: CONFIGURATION, everywhere: true },
  strings: { matching: INNER_URL, rule: (url, found) => addAddress(textOf(url), found) },
  async text({ path, text }, found) {
    // A configuration server holds the settings of others.
    if (/\/resources\/(?!config\/)[^/]+\//.test(path)) return;
    if (path.endsWith(".sh")) {
      for (const [url] of text.replace(/^[ \t]*#.*/gm, "").matchAll(/https?:\/\/[^\s"']+/g)) addAddress(url, found);
    } else if (path.endsWith(".properties")) {
      for (const [, key = "", value] of text.matchAll(/^([\w.[\]-]+) *[=:] *(.*)/gm))
        addValues(key, value, found, path);
    } else for (const document of await mappingsIn(text)) addValues("", document, found, path);
  },
});

function addAddress(url: string, found: TextFound): void {
  const to = destinationOf(url.replace(/:\{\}.*/, ""));
  if (to) found.add({ kind: "address", to });
}

function addValues(key: string, value: unknown, found: TextFound, path: string): void {
  if (key === "spring.application.name" && typeof value === "string" && path.includes("/src/main/"))
    found.add({ kind: "deployable", folder: path.replace(/\/src\/main\/.*/, ""), name: value });
  if (typeof value !== "object" || value === null) addSetting(key, value, undefined, found);
  else if (key.split(".").length < DEEPEST_KEY)
    for (const [inner, held] of Object.entries(value)) addValues(key ? `${key}.${inner}` : inner, held, found, path);
}
