import { defineFramework } from "../framework.ts";
import { addProxy } from "../toolkit/deployment.ts";
import { destinationOf } from "../toolkit/hosts.ts";

export const caddy = defineFramework({
  appliesTo: { files: /\/Caddyfile[^/]*$/ },
  text({ path, text }, found) {
    const prefixOf = (matcher = "") => (matcher.startsWith("/") ? matcher.replace(/\/?\*.*/, "") : undefined);
    /** The words before the brace of each open block. */
    const open: string[][] = [];
    // `{$HOST:cart}` is a variable with its default.
    for (const line of text
      .replace(/#.*/g, "")
      .replace(/\{\$(\w+(?::[^{}]*)?)\}/g, "$${$1}")
      .split("\n")) {
      const words = line.trim().split(/\s+/);
      const [directive, first = "", second] = words;
      const [handle, matcher] = open.findLast(([name = ""]) => /^(handle|handle_path|route)$/.test(name)) ?? [];
      if (directive === "}") open.pop();
      if (words.at(-1) === "{") open.push(words);
      const to = directive === "reverse_proxy" ? destinationOf(/^[/*@]/.test(first) ? second : first) : undefined;
      if (!to) continue;
      const prefix = prefixOf(first) ?? prefixOf(matcher) ?? "/";
      addProxy(path, { to, prefix, replacement: handle === "handle_path" ? "" : undefined }, found);
    }
  },
});
