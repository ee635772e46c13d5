// What all template engines agree on: a name is the end of a path, and a template sees what it is rendered with.
import { offerListing } from "../../../languages/keys.ts";
import { offered } from "../../../languages/linking/conventions.ts";
import type { Provider } from "../../../languages/linking/model.ts";
import { boundIn } from "../../../languages/linking/names.ts";
import { each, NOTHING } from "../../../languages/linking/values.ts";
import { DATA, DEFINED, FILTER, FUNCTION, TEMPLATE, VARIABLE } from "../../../languages/templates/topics.ts";
import { familyOf } from "../../../languages/traits.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";
import { dataOf, templatesNamed, variableOf } from "../../toolkit/rendering.ts";

/** What code gives to all templates, as objects. */
export const GLOBALS = "template globals";

/** A repository may hold two engines, each with a `date` of its own. */
const registered =
  (topic: string): Provider =>
  (name, file, resolver) =>
    offered(resolver, topic, name, file).filter(
      (value) => value.kind !== "symbol" || familyOf(value.symbol.file.language) === familyOf(file.language),
    );

const global: Provider = (name, file, resolver) =>
  each(offered(resolver, GLOBALS, "all", file), (object) =>
    resolver.member(resolver.read([object]), name, file).filter(({ kind }) => kind !== "outside"),
  );

export const templates: NamingUnit = {
  provides: {
    [TEMPLATE]: templatesNamed,
    [DEFINED](name, file, resolver) {
      const own = resolver.project.sharing(offerListing(file.path, DEFINED), name).find((scope) => scope.file === file);
      const defined = (own && boundIn(resolver, own, name)) || offered(resolver, DEFINED, name, file);
      return defined.length > 0 ? defined : templatesNamed(name, file, resolver);
    },
    [DATA](defined, file, resolver) {
      const own = defined ? dataOf(file, resolver, defined) : NOTHING;
      return own.length > 0 ? own : dataOf(file, resolver);
    },
    [VARIABLE](name, file, resolver) {
      const given = variableOf(name, file, resolver);
      return given.length > 0 ? given : resolver.read(global(name, file, resolver) ?? NOTHING);
    },
    [FUNCTION](name, file, resolver) {
      const found = registered(FUNCTION)(name, file, resolver);
      return found?.length ? found : global(name, file, resolver);
    },
    [FILTER]: registered(FILTER),
  },
};
