import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { getMimeType } from "hono/utils/mime";
import { contentHash } from "../../base/hash.ts";
import { builtFile } from "../../base/installation.ts";
import type { App, RequestContext } from "../http/context.ts";

/** `data:` is for diagrams, which are shown as images so that nothing in them can run. */
const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "font-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

interface Asset {
  plain: Uint8Array<ArrayBuffer>;
  zipped: Uint8Array<ArrayBuffer>;
  tag: string;
}

async function load(name: string): Promise<Asset> {
  const plain = await readFile(builtFile(`web/${name}`));
  return { plain, zipped: await promisify(gzip)(plain), tag: `W/"${contentHash(plain)}"` };
}

/** The built app. Any other address under /app is one of its views. */
export function appFileRoutes(app: App): void {
  let built: ReadonlySet<string> | undefined;
  const loaded = new Map<string, Asset>();

  async function send(c: RequestContext, name: string): Promise<Response> {
    const asset = loaded.get(name) ?? (await load(name));
    loaded.set(name, asset);
    const headers = {
      "Content-Type": getMimeType(name) ?? "text/plain; charset=utf-8",
      "Content-Security-Policy": CONTENT_POLICY,
      "X-Content-Type-Options": "nosniff",
      "Referrer-Policy": "same-origin",
      "Cache-Control": name.startsWith("static/hashed/") ? "max-age=31536000, immutable" : "no-cache",
      Vary: "Accept-Encoding",
      ETag: asset.tag,
    };
    if (c.req.header("if-none-match") === asset.tag) return c.body(null, 304, headers);
    if (!/\bgzip\b/.test(c.req.header("accept-encoding") ?? "")) return c.body(asset.plain, 200, headers);
    return c.body(asset.zipped, 200, { ...headers, "Content-Encoding": "gzip" });
  }

  app.get("/app/static/*", (c) => {
    built ??= new Set(
      readdirSync(builtFile("web"), { recursive: true, encoding: "utf8" })
        .map((file) => file.replaceAll(path.sep, "/"))
        .filter((file) => path.extname(file) !== ""),
    );
    const name = c.req.path.slice("/app/".length);
    return built.has(name) ? send(c, name) : c.notFound();
  });
  app.on("GET", ["/", "/app/*"], (c) => send(c, "index.html"));
}
