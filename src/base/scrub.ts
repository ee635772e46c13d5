import { redacted } from "./secrets.ts";

/** Shorter values, such as `true` or `info`, are too likely to be ordinary words of a message. */
const SHORTEST_CREDENTIAL = 6;
/** As in `Bearer …` or `token …`: a reply may repeat the credential without it. */
const SCHEME = /^[A-Za-z]{1,12} +/;

/** A function that hides these known credentials in a text, as they were given and as a URL or JSON spells them. */
export function scrubberOf(
  credentials: Iterable<string | undefined>,
  shortest = SHORTEST_CREDENTIAL,
): (text: string) => string {
  const spellings = [...credentials]
    .flatMap((value = "") => [value.trim(), value.trim().replace(SCHEME, "")])
    .flatMap(spellingsOf)
    .filter(({ length }) => length >= shortest)
    .sort((a, b) => b.length - a.length);
  const unique = [...new Set(spellings)];
  return (text) => unique.reduce((rest, spelling) => rest.replaceAll(spelling, redacted("secret")), text);
}

function spellingsOf(value: string): string[] {
  const inForm = new URLSearchParams({ v: value }).toString().slice("v=".length);
  const decoded = new URLSearchParams(`v=${value}`).get("v") ?? value;
  const inJson = JSON.stringify(value).slice(1, -1);
  return [value, inForm, encodeURIComponent(value), decoded, inJson];
}
