// A grammar lags behind its language. A mask keeps newer syntax from the parser, while nodes still have the true text.

export type Mask = (text: string) => string;

/** Puts blanks in place of what the patterns match. */
export function blanking(...patterns: RegExp[]): Mask {
  return (text) =>
    patterns.reduce((masked, pattern) => masked.replace(pattern, (part) => part.replace(/./g, " ")), text);
}

/** Makes one plain name of what a pattern matches, such as a keyword. */
export function asName(pattern: RegExp, first: Mask = (text) => text): Mask {
  return (text) => first(text).replace(pattern, (part) => "z".repeat(part.length));
}
