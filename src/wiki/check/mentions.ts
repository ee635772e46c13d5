/** A name, path or expression in a claim. */
export interface Mention {
  text: string;
  /** Whether it stands in backticks. */
  isQuoted: boolean;
}

export interface MarkedClaim {
  mentions: Mention[];
  /** The claim with ⟦0⟧, ⟦1⟧, … in the place of its mentions. */
  marked: string;
}

export const FILE_ENDING =
  /\.(?:[cm]?[jt]sx?|pyi?|go|rs|java|kts?|cs|rb|php|swift|[ch](?:pp|xx)?|cc|proto|thrift|sql|sh|json|ya?ml|toml|xml|md|rst|ini|cfg)$/;
const CANDIDATE = /\]\([^)]*\)|\w+:\/\/\S+|`+([^`]+)`+|[A-Za-z_$][\w$]*(?:[./-][\w$]+)*(?:\(\))?/g;
const CAMEL_OR_MEMBER = /^[a-z]{2,}[A-Z][a-z][\w$]*$|^[A-Z][a-z]\w+\.(?!(?:io|com|org|net)$)[a-z]\w+$/;
const HUMPS = /^[A-Z]+[a-z\d]+[A-Z][a-z]\w*$/;
const PRODUCT =
  /^(?:(?:Java|Type|Coffee)Script|Git(?:Hub|Lab)|WebSockets?|WebAssembly|PowerShell|OpenTelemetry|FastAPI|NumPy|[\w]+\.js)$/;

/**
 * What a claim names. Outside backticks, only what no ordinary word looks like counts; with `isStrict` that includes
 * words such as PaymentGateway, which a person may also write for a product.
 */
export function mentionsOf(claim: string, isStrict: boolean): MarkedClaim {
  const mentions: Mention[] = [];
  const plain = claim.replace(/[⟦⟧*]|\\(?=\W)/g, "").replace(/\s+/g, " ");
  const marked = plain.replace(CANDIDATE, (word, quoted: string | undefined) => {
    if (quoted === undefined && !isCodeLike(word, isStrict)) return word;
    mentions.push({ text: (quoted ?? word).trim(), isQuoted: quoted !== undefined });
    return `⟦${mentions.length - 1}⟧`;
  });
  return { mentions, marked };
}

function isCodeLike(word: string, isStrict: boolean): boolean {
  if (PRODUCT.test(word) || /^\]|:\/\/|^_[^_]+_$|^_[^_]*$|^[^_]*_$/.test(word)) return false;
  if (FILE_ENDING.test(word) || word.endsWith("()") || (word.includes("_") && !/[/-]/.test(word))) return true;
  return CAMEL_OR_MEMBER.test(word) || (isStrict && HUMPS.test(word));
}

/** The segments of "Invoice.refund(amount)", "a::b" or "@route"; undefined for anything but a name. */
export function segmentsOf(text: string): string[] | undefined {
  const name =
    /^(?:new |await |[@#.])?([\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.|::|#|->)[\p{L}_$][\p{L}\p{N}_$]*)*)[!?]?(?:<.*>)?(?:\(.*\))?$/u.exec(
      text,
    )?.[1];
  return name?.split(/\.|::|#|->/).filter((segment, index) => index > 0 || !/^(self|this|cls)$/.test(segment));
}

export function wordsIn(text: string): string[] {
  return text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? [];
}
