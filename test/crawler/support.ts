import { crawl } from "../../src/crawler/crawl.ts";
import { openGateway } from "../gateway/harness.ts";
import { makeRepo, tempFolder, writeFiles } from "../support/workspace.ts";

export const proto = (service, methods = ["Get"], fields = "string id = 1;") => `syntax = "proto3";
package shop;
message M { ${fields} }
service ${service} {
${methods.map((method) => `  rpc ${method}(M) returns (M);`).join("\n")}
}
`;

export const description = (title, paths, more = {}) =>
  JSON.stringify({
    openapi: "3.0.3",
    info: { title },
    paths: Object.fromEntries(paths.map((path) => [path, { get: {} }])),
    ...more,
  });

/** A gateway whose home has these repositories. */
export function crawling(repositories, settings = {}) {
  const parent = tempFolder();
  const repos = Object.entries(repositories).map(([name, files]) => makeRepo(name, files, parent));
  const opened = openGateway({ repos, ...settings });
  const { views } = opened.registry;
  return {
    ...opened,
    parent,
    crawl: (options) => crawl(opened.gateway, options),
    /** Paths begin with the repository. */
    write: (files) => writeFiles(parent, files),
    origins: () => Object.fromEntries(views.list().map(({ name, origin }) => [name, origin])),
    tools: (name) => Object.fromEntries(views.show(name).tools.map(({ name, enabled }) => [name, enabled])),
    pending: (name) => views.review(name).changes.map(({ kind, tool }) => [kind, tool].join(" ").trim()),
  };
}
