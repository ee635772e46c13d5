import { defineFramework } from "../framework.ts";
import { addProxy } from "../toolkit/deployment.ts";
import { destinationOf } from "../toolkit/hosts.ts";

/** A block's text up to the next block, which is where its own directives stand. */
const LOCATION = /\blocation\s+(?:[=^~*]+\s*)?\^?(\/[\w/.-]*)[^{]*\{((?:(?!\blocation\s)[\s\S])*)/g;

export const nginx = defineFramework({
  appliesTo: { files: /\.conf(\.(template|tmpl))?$/ },
  text({ path, text }, found) {
    const plain = text.replace(/#.*/g, "");
    const upstreams = new Map(
      [...plain.matchAll(/\bupstream\s+(\S+)\s*\{[^}]*?\bserver\s+([^\s;]+)/g)].map(([, name, server]) => [
        name,
        server,
      ]),
    );
    for (const [, prefix = "/", body = ""] of plain.matchAll(LOCATION)) {
      // `set $cart http://cart; proxy_pass $cart;`, in the block or above it.
      const filled = body.replace(/\$(?<=_pass\s+(?:\w+:\/\/)?\$)(\w+)/, (variable, name) => {
        const setting = new RegExp(String.raw`\bset\s+\$${name}\s+"?([^\s;"]+)`);
        return (setting.exec(body) ?? setting.exec(plain))?.[1] ?? variable;
      });
      const [, authority, rest] =
        /\b(?:proxy|grpc|uwsgi|fastcgi)_pass\s+(?:\w+:\/\/)?([^\s;/]+)(\/[^\s;$]*)?/.exec(filled) ?? [];
      const to = destinationOf(upstreams.get(authority) ?? authority);
      if (!to) continue;
      // `rewrite ^/api(/.*) $1` may cut less than the location has.
      const [, cut = "", put] = /\brewrite\s+"?\^?([\w/-]*)\S*\s+"?(\/[^\s;$]*|)\$\d/.exec(body) ?? [];
      const kept = cut.length > 1 && prefix.startsWith(cut) ? prefix.slice(cut.length) : "";
      const rewritten = put === undefined ? undefined : put + kept || "/";
      addProxy(path, { to, prefix, replacement: rewritten ?? rest }, found);
    }
  },
});
