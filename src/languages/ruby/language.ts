import { Meaning } from "../code.ts";
import type { Language } from "../language.ts";
import { constantOfGem, fileListing, resolveModule } from "./files.ts";
import { builtins, library } from "./library.ts";
import { constantOfAncestor, findMember, namespaceKey, overrides } from "./members.ts";
import { passedValues } from "./parameters.ts";

export const ruby: Language = {
  name: "ruby",
  bareMethodCalls: true,
  extensions: [".rb", ".rake", ".ru", ".gemspec"],
  // The last are schedules, whose few lines of Ruby a framework's unit reads.
  manifests: /^(Gemfile|Rakefile|(recurring|sidekiq\w*)\.yml)$/,
  async reader(fileName) {
    if (fileName.endsWith(".yml")) return (builder) => builder.openNamespace("");
    return fileName === "Gemfile"
      ? (await import("./manifest.ts")).readGemfile
      : (await import("./reader.ts")).readRuby;
  },
  orderedLocals: true,
  constructorName: "initialize",
  namespaceKey,
  resolveModule,
  listings: (path) => [fileListing(path)],
  unboundName: (name, _, resolver, scope, meaning) =>
    (meaning === Meaning.any ? constantOfAncestor(name, scope, resolver) : undefined) ?? constantOfGem(name, resolver),
  untypedParameter: passedValues,
  stringType: "String",
  library,
  builtins,
  missingMember: findMember,
  moreEdges: overrides,
};
