import { c } from "./c/language.ts";
import { components } from "./components/language.ts";
import { cpp } from "./cpp/language.ts";
import { csharp } from "./csharp/language.ts";
import { dart } from "./dart/language.ts";
import { go } from "./go/language.ts";
import { java } from "./java/language.ts";
import { kotlin } from "./kotlin/language.ts";
import type { Language } from "./language.ts";
import { notebook } from "./notebook/language.ts";
import { php } from "./php/language.ts";
import { prisma } from "./prisma/language.ts";
import { python } from "./python/language.ts";
import { razor } from "./razor/language.ts";
import { ruby } from "./ruby/language.ts";
import { rust } from "./rust/language.ts";
import { shell } from "./shell/language.ts";
import { swift } from "./swift/language.ts";
import { templates } from "./templates/language.ts";
import { terraform } from "./terraform/language.ts";
import { javascript, typescript } from "./typescript/language.ts";

const LANGUAGES: Language[] = [
  c,
  cpp,
  php,
  ruby,
  rust,
  swift,
  go,
  dart,
  prisma,
  // One line for each language.
  java,
  kotlin,
  csharp,
  python,
  typescript,
  javascript,
  notebook,
  razor,
  shell,
  terraform,
  ...components,
  ...templates,
];

const byName = new Map(
  LANGUAGES.flatMap((language) => [language, ...(language.dialects ?? [])]).map((one) => [one.name, one]),
);
const byExtension = new Map(LANGUAGES.flatMap((language) => language.extensions.map((end) => [end, language])));

/** Takes a base name or a path, and the file's dialect if it has been read. */
export function languageFor(path: string, dialect?: string): Language | undefined {
  const fileName = path.slice(path.lastIndexOf("/") + 1);
  const lastDot = fileName.lastIndexOf(".");
  const language =
    byExtension.get(fileName.slice(fileName.lastIndexOf(".", lastDot - 1))) ??
    byExtension.get(fileName.slice(lastDot)) ??
    LANGUAGES.find(({ manifests }) => manifests?.test(fileName));
  return language?.dialects?.find(({ name }) => name === dialect) ?? language;
}

export function languageNamed(name: string | null): Language | undefined {
  return byName.get(name ?? "");
}
