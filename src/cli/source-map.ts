import { readFileSync } from "node:fs";
import { SourceMap } from "node:module";

/** Makes stack traces name places in src/. Node's own --enable-source-maps passes over a script from a code cache. */
export function traceToSource(script: string): void {
  let map: SourceMap | undefined;
  const inSource = (place: string, line: string, column: string) => {
    map ??= new SourceMap(JSON.parse(readFileSync(`${script}.map`, "utf8")));
    const origin = map.findOrigin(Number(line), Number(column));
    return "fileName" in origin
      ? `${origin.fileName.replace("../", "")}:${origin.lineNumber}:${origin.columnNumber}`
      : place;
  };
  Error.prepareStackTrace = (error, frames) =>
    [error, ...frames]
      .join("\n    at ")
      .replaceAll(script, "program.js")
      .replace(/program\.js:(\d+):(\d+)/g, inSource);
}
