// Compares the places in an answer with the expected ones.
import { pluck } from "./arithmetic.mjs";

export function parsePlace(text) {
  const match = /^([^/]+)\/(.+):(\d+)(?:-(\d+))?$/.exec(text);
  if (!match) throw new Error(`${JSON.stringify(text)} is not a place: <repository>/<path>:<line>`);
  const [, repo, file, first, last = first] = match;
  return { at: placeOf([repo, file, first]), repo, path: file, first: Number(first), last: Number(last) };
}

export function placeOf([repo, file, line]) {
  return `${repo}/${file}:${line}`;
}

/** The distinct lines that these edges are written on. */
export function sitesOf(edges) {
  return [
    ...new Map(
      pluck(edges, "at")
        .map(parsePlace)
        .map((site) => [site.at, site]),
    ).values(),
  ];
}

/** Pairs sites off one to one, at most `slack` lines apart. */
export function compare(expected, got, slack) {
  const byLine = (a, b) => a.first - b.first;
  const unpaired = got.toSorted(byLine);
  const missing = [];
  for (const gold of expected.toSorted(byLine)) {
    const index = unpaired.findIndex(
      (s) => s.repo === gold.repo && s.path === gold.path && Math.abs(s.first - gold.first) <= slack,
    );
    if (index < 0) missing.push(gold.at);
    else unpaired.splice(index, 1);
  }
  return { right: expected.length - missing.length, missing, wrong: pluck(unpaired, "at") };
}

/** As compare(), for plain names. */
export function compareNames(expected, got) {
  const missing = expected.filter((name) => !got.includes(name));
  const wrong = [...new Set(got)].filter((name) => !expected.includes(name));
  return { right: expected.length - missing.length, missing, wrong };
}

export function globToRegExp(glob) {
  const wildcards = { "**/": "(.*/)?", "**": ".*", "*": "[^/]*" };
  return new RegExp(`^${glob.replace(/\*\*\/?|[^\w/]/g, (token) => wildcards[token] ?? `\\${token}`)}$`);
}
