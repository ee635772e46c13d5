// What C# writes beside its syntax: documentation in XML, and the preprocessor's lines.

/** The summary of a documentation comment, as plain text. */
export function plainDoc(doc: string | undefined): string | undefined {
  const summary = doc && (/<summary>(.*?)(?:<\/summary>|$)/s.exec(doc)?.[1] ?? doc);
  return summary
    ?.replace(/<(?!inheritdoc)\w+\s+\w+="(?:\w:)?([^"]*)"\s*\/>/g, "$1")
    .replace(/<\/?\w[^<>]*>/g, "")
    .replace(/&(lt|gt|amp);/g, (_, name: string) => ({ lt: "<", gt: ">" })[name] ?? "&")
    .trim();
}

/** Keeps the first arm of each `#if`, and every line's number. */
export function firstArmsOnly(text: string): string {
  const arms: boolean[] = [];
  let skipped = 0;
  const lines = text.split("\n").map((line) => {
    const directive = /^\s*#\s*(if|elif|else|endif)\b/.exec(line)?.[1];
    if (directive === "if") arms.push(false);
    else if (directive === "endif") skipped -= Number(arms.pop() ?? false);
    else if (directive && arms.at(-1) === false) {
      arms[arms.length - 1] = true;
      skipped++;
    }
    return directive || skipped > 0 ? "" : line;
  });
  return lines.join("\n");
}
