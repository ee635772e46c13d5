// The native parser recurses without a limit, and an overflow of its stack would end the whole process.

const DEEPEST = 400;

/** The offset at which brackets are nested too deeply, if they are. */
export function tooDeepAt(text: string): number | undefined {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 40 || code === 91 || code === 123) {
      if (++depth > DEEPEST) return at;
    } else if ((code === 41 || code === 93 || code === 125) && depth > 0) depth--;
  }
  return undefined;
}
