// What templates ask of the rest of a repository, with `builder.provided`. The units in wiring/ answer.
import type { ExpressionId } from "../code.ts";
import type { Builder } from "../reading/builder.ts";

/** The template of a name or a path. */
export const TEMPLATE = "template";
/** A template that another file defines under a name, as Go's `define` does. */
export const DEFINED = "defined template";
/** What the template that asks is rendered with: one variable, or as a whole (for one of its `define`s, or ""). */
export const VARIABLE = "template variable";
export const DATA = "template data";
/** What code has registered for all templates. */
export const FUNCTION = "template function";
export const FILTER = "template filter";
export const SELECTOR = "element selector";

/** The names under which a renderer offers its data, and its own variables too. */
export const GIVES = "gives";
export const SHARES = "shares";

/** What all spellings of a template have in common: `users/_form.html.erb` and `users/form` give "form". */
export const stemOf = (name: string): string => /^_?([^.]*)/.exec(name.slice(name.lastIndexOf("/") + 1))?.[1] ?? "";
export const renderingTopic = (name: string): string => `rendering of ${stemOf(name)}`;
export const templateListing = (path: string, name = path): string =>
  `${path.split("/", 1)[0]} template ${stemOf(name)}`;

export interface Rendering {
  topic?: string;
  name: string;
  data?: ExpressionId;
  /** Whether it also sees the variables of the template that renders it. */
  shares?: boolean;
}

/** Lets a template find what it is rendered with. Gives the template, which the caller has yet to call. */
export function offerRendering(builder: Builder, { topic = TEMPLATE, name, data, shares }: Rendering): ExpressionId {
  const template = builder.provided(topic, name);
  if (data) builder.offer(renderingTopic(name), GIVES, builder.tuple([template, data]));
  if (shares) builder.offer(renderingTopic(name), SHARES, template);
  return template;
}

/** The method that stands for a link to a route by its name, whatever the engine calls it. */
export const ROUTE_LINK = "linkToRoute";
/** The class whose methods stand for Blade's directives. */
export const BLADE = "BladeDirective";
/** The specifier by which a template means itself, and the only one that it has. */
export const OWN_TEMPLATE = "own template";
