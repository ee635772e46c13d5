// Gateways that are written in scripts, and the proxies of development servers.
import { HOLE } from "../findings.ts";
import { defineFramework } from "../framework.ts";
import type { Found } from "../toolkit/found.ts";
import { destinationOf } from "../toolkit/hosts.ts";
import type { Term } from "../toolkit/term.ts";
import { learn, textOf } from "../toolkit/text.ts";

function addRule(prefix: string, target: Term | undefined, replacement: string | undefined, found: Found): void {
  const [{ text, settings } = { text: HOLE, settings: [] }] = learn(target);
  const to = { ...destinationOf(text), setting: settings[0]?.name };
  if (prefix.startsWith("/") && !prefix.includes(HOLE) && (to.setting || to.host || to.port))
    found.add({ kind: "proxy", to, prefix: prefix.replace(/\/?[*:(].*/, "") || "/", replacement });
}

export const scriptProxies = defineFramework({
  appliesTo: { family: "typescript", imports: [/http-proxy/, "vite"] },
  calls: {
    // Express takes the prefix away before the proxy sees the path.
    use({ args }, found) {
      const proxy = args.map((one) => one.origin()).find(({ isCall, name }) => isCall && /proxy/i.test(name));
      if (!proxy) return;
      const target = proxy.option("target") ?? proxy.args[0];
      // Releases of http-proxy-middleware differ in whether they put it back.
      for (const replacement of ["/", undefined]) addRule(textOf(args[0]), target, replacement, found);
    },
    register(call, found) {
      const rewritten = textOf(call.option("rewritePrefix") ?? "/");
      addRule(textOf(call.option("prefix")), call.option("upstream"), rewritten, found);
    },
    defineConfig(call, found) {
      for (const [prefix, rule] of call.option("server")?.entry("proxy")?.entries ?? [])
        addRule(prefix, rule.entry("target") ?? rule, rule.entry("rewrite") && "/", found);
    },
  },
});
