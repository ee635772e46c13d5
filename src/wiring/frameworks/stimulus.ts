// Stimulus calls a controller's callbacks by their names, and the actions that a page writes as `click->menu#open`.
import { defineFramework } from "../framework.ts";
import { calledAs } from "../toolkit/entries.ts";

const CALLBACKS = "initialize|connect|disconnect|\\w+(Target|Outlet)(Connected|Disconnected)|\\w+ValueChanged";
const ACTIONS = /\baction["']?\s*(?:=>|[:=])\s*["']([^"']*#[^"']*)/g;
const actionKey = (controller: string, method: string) => `stimulus ${controller.replace(/.*--|[-_]/g, "")}#${method}`;

export const stimulusActions = defineFramework({
  appliesTo: { family: [], files: /\.(erb|haml|slim|html|twig|blade\.php)$|\/(helpers|components|views)\/.*\.rb$/ },
  text({ text }, found) {
    const actions = [...text.matchAll(ACTIONS)].flatMap(([, list = ""]) => [...list.matchAll(/([\w-]+)#(\w+)/g)]);
    for (const key of new Set(actions.map(([, controller = "", method = ""]) => actionKey(controller, method))))
      found.add({ kind: "offer", key, value: "" });
  },
});

export const stimulus = defineFramework({
  appliesTo: { family: "typescript", imports: ["@hotwired/stimulus", "stimulus"], files: /[_-]controller\.[jt]s$/ },
  classes: {
    "(Application)?Controller"(type, found) {
      calledAs("Stimulus callback", CALLBACKS)(type, found);
      const controller = /([\w-]+)[_-]controller\.\w+$/.exec(type.symbol.file.path)?.[1];
      for (const [name, method] of controller ? type.methods : [])
        if (type.context.offers.hasAny(actionKey(controller ?? "", name))) found.entry(method, "Stimulus action");
    },
  },
});
