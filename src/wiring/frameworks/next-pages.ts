// Next.js's pages, the exports that it calls, and server actions.
import { Op, Use } from "../../languages/code.ts";
import { FILE_KEY } from "../../languages/facts.ts";
import { defineFramework } from "../framework.ts";
import { CodeFile } from "../toolkit/code-file.ts";
import { declarationOf, definitionOf } from "../toolkit/declaration.ts";
import { addressOfPlace } from "../toolkit/file-routes.ts";
import { addVisit } from "../toolkit/visits.ts";

const PAGE = /^.+?\/app((?:\/[^/]+)*)\/page\.[jt]sx?$|^.+?\/pages((?!\/api\/|\/_)\/.+?)\.[jt]sx?$/;
const SPECIAL_FILE =
  /\/app\/(?:.*\/)?(layout|template|loading|error|global-error|not-found|default|sitemap|robots|manifest|opengraph-image)\.\w+$|\/pages\/(_app|_document|_error)\.\w+$|\/(middleware|proxy|instrumentation)\.[jt]s$/;
const CALLED =
  "getServerSideProps getStaticProps getStaticPaths generateMetadata generateStaticParams generateViewport middleware proxy register".split(
    " ",
  );

export const nextPages = defineFramework({
  appliesTo: { family: "typescript", dependencies: ["next"] },
  file(file, found) {
    // The items of a menu: `{ href: "/pricing", label }`.
    for (const entry of file.used(Use.observed)) {
      const { expression } = entry;
      if (expression[0] === Op.named && expression[1] === "href") addVisit(entry.at(expression[2]), found.at(entry));
    }
    const [isPage, inApp, inPages] = PAGE.exec(file.path) ?? [];
    const special = SPECIAL_FILE.exec(file.path)?.slice(1).find(Boolean);
    if (!isPage && !special) return;
    const handler = declarationOf(file.exported("default"));
    if (special) found.entry(handler, `Next.js ${special}`);
    else if (handler)
      found
        .at(handler)
        .route({ method: "GET", path: addressOfPlace(inApp ?? inPages?.replace(/\/index$/, "") ?? ""), handler });
    for (const name of CALLED) found.entry(file.exported(name), `Next.js ${name}`);
  },
  calls: {
    Link: (call, found) => addVisit(call.option("href"), found),
    "redirect|permanentRedirect": ({ args: [to] }, found) =>
      addVisit(to?.name === "URL" && to.isCall ? to.args[0] : to, found),
    "push|replace|prefetch": (call, found) =>
      /router$/i.test(call.receiver?.name ?? "") && addVisit(call.args[0], found),
  },
  strings: {
    matching: /^use server$/,
    rule({ file, context }, found) {
      const code = new CodeFile(context, file);
      // After a call, the directive is that of a nameless function inside.
      const isFirst = !code.calls.some(
        (call) => found.at(call).from === found.from && found.at(call).line < found.line,
      );
      for (const declaration of isFirst ? code.declarations : []) {
        const { key, kind } = declaration.symbol;
        const { exported, parent } = definitionOf(declaration.symbol) ?? {};
        const isAction =
          found.from === FILE_KEY
            ? exported && parent === FILE_KEY && (kind === "function" || kind === "constant")
            : key === found.from;
        if (isAction) found.entry(declaration, "server action");
      }
    },
  },
});
