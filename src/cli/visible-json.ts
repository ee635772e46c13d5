/** JSON in which nothing is hidden: characters that a terminal would not show, or that reorder or break a line, are escaped. */
export function visibleJson(value: unknown, indent?: number): string {
  const escaped = (character: string) =>
    character
      .split("")
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .join("");
  return JSON.stringify(value, null, indent).replace(/[\u007f-\u009f\p{Cf}\p{Zl}\p{Zp}]/gu, escaped);
}
