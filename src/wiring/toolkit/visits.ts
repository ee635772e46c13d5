import type { Found } from "./found.ts";
import type { Term } from "./term.ts";
import { learn } from "./text.ts";

/** Code sends the browser to a page of its own application. `base` is what a relative address lies under. */
export function addVisit(address: Term | undefined, found: Found, base = ""): void {
  for (const { text } of learn(address?.entry("pathname") ?? address)) {
    const url = /^[a-z][\w-]*([/?#]|$)/i.test(text) ? base + text : text;
    if (url.startsWith("/")) found.request({ method: "GET", url: url.replace(/[?#].*/s, "") });
  }
}
