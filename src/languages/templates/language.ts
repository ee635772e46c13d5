import { go } from "../go/language.ts";
import { java } from "../java/language.ts";
import type { Language } from "../language.ts";
import { provided } from "../linking/conventions.ts";
import type { Semantics } from "../linking/model.ts";
import { php } from "../php/language.ts";
import { python } from "../python/language.ts";
import { ruby } from "../ruby/language.ts";
import { typescript } from "../typescript/language.ts";
import { renderedBy, showing } from "./semantics.ts";
import { VARIABLE } from "./topics.ts";

function template(
  name: string,
  extensions: string[],
  semantics: Semantics,
  reader: Language["reader"],
  sign?: RegExp,
): Language {
  return {
    ...semantics,
    name,
    extensions,
    reader,
    manifests: undefined,
    recognises: sign && ((text) => sign.test(text)),
  };
}

const blade: Semantics = {
  ...renderedBy(php),
  unboundName: (name, file, resolver, ...rest) =>
    name.startsWith("$")
      ? provided(resolver, VARIABLE, name.slice(1), file)
      : php.unboundName?.(name, file, resolver, ...rest),
};

const readJinja = async () => (await import("./jinja.ts")).readJinja;

const jinja = template(
  "jinja",
  [".jinja", ".jinja2", ".j2", ".djhtml"],
  showing(python),
  readJinja,
  // Beside Vue's attributes, double braces are filled in by the browser.
  /\{%|\{\{\s*url_for\(|^(?!.*\sv-(if|for|model|show|bind|on|cloak)\b).*?\{\{/s,
);
const goTemplate = template(
  "go-template",
  [".gohtml", ".gotmpl"],
  showing(go),
  async () => (await import("./go.ts")).readGoTemplate,
  /^(?!.*\{%).*?\{\{-?\s*(\.[A-Z\s}]|\.\w+[\s}]|end\s*-?\}\}|(define|template|block) "|\w+ [.$]\w)/s,
);
const handlebars = template(
  "handlebars",
  [".hbs", ".handlebars", ".mustache"],
  showing(typescript),
  async () => (await import("./handlebars.ts")).readHandlebars,
  /^(?!.*\{%).*?\{\{[#>]/s,
);
const thymeleaf = template(
  "thymeleaf",
  [],
  showing(java),
  async () => (await import("./thymeleaf.ts")).readThymeleaf,
  /\s(th:|data-th-)[\w-]+=/,
);
const angular = template(
  "angular",
  [".component.html"],
  renderedBy(typescript),
  async () => (await import("./angular.ts")).readAngular,
  /^(?!.*\{%).*?(\s(\*ng\w+|(data-)?ng-[a-z-]+|\[\(?[\w.]+\)?\]|\([\w.]+\))="|@(if|for) ?\(|<router-outlet)/s,
);

/** A page without code can be rendered all the same. */
const html: Language = {
  ...template("html", [".html", ".htm", ".tmpl", ".tpl"], renderedBy({ name: "html" }), async () => () => undefined),
  dialects: [thymeleaf, goTemplate, angular, handlebars, jinja],
};

export const templates: Language[] = [
  template("erb", [".erb"], renderedBy(ruby), async () => (await import("./erb.ts")).readErb),
  template("jbuilder", [".jbuilder"], renderedBy(ruby), ruby.reader),
  template("blade", [".blade.php"], blade, async () => (await import("./blade.ts")).readBlade),
  template("twig", [".twig"], showing(php), readJinja),
  template("nunjucks", [".njk"], showing(typescript), readJinja),
  jinja,
  goTemplate,
  handlebars,
  angular,
  html,
];
