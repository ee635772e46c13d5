// A server renders a component by its name with Inertia, and a script names Laravel's routes with Ziggy.
import { defineFramework } from "../framework.ts";
import type { Found } from "../toolkit/found.ts";
import type { Term } from "../toolkit/term.ts";
import { learn } from "../toolkit/text.ts";
import { pagesNamed } from "./naming/pages.ts";

function render(name: Term | undefined, found: Found): void {
  if (!name) return;
  for (const { text } of learn(name)) {
    const pages = pagesNamed(text, name.file, name.resolver);
    for (const page of pages) found.edge("calls", page, pages.length > 1);
  }
}

export const inertia = defineFramework({
  appliesTo: {
    family: ["php", "ruby", "python", "typescript"],
    imports: ["Inertia", "inertia"],
    dependencies: ["inertiajs/inertia-laravel", "inertia_rails", "@adonisjs/inertia"],
  },
  calls: {
    render(call, found) {
      if (/^inertia$/i.test(call.receiver?.name ?? "")) render(call.args[0], found);
      else if (call.callee.isA(/^inertia\b/)) render(call.args[1], found);
      else render(call.option("inertia"), found);
    },
    inertia: ({ receiver, args }, found) => render(args[receiver?.name === "Route" ? 1 : 0], found),
  },
});

export const ziggy = defineFramework({
  appliesTo: { family: "typescript", dependencies: ["tightenco/ziggy", "ziggy-js"] },
  calls: { "\\$?route": ({ args }, found) => found.link(args[0]) },
});
