// The units that settle what names mean: which file is rendered, which component a tag is, what is imported unasked.
import { messageOf } from "../base/errors.ts";
import * as changes from "../languages/changes.ts";
import type { AfterReading } from "../languages/extract.ts";
import type { FileFacts } from "../languages/facts.ts";
import { familyOf } from "../languages/traits.ts";
import { angular } from "./frameworks/naming/angular.ts";
import { autoImports } from "./frameworks/naming/auto-imports.ts";
import { beans } from "./frameworks/naming/beans.ts";
import { bladeViews } from "./frameworks/naming/blade-views.ts";
import { djangoQueries } from "./frameworks/naming/django-queries.ts";
import { flutter } from "./frameworks/naming/flutter.ts";
import { goTemplates } from "./frameworks/naming/go-templates.ts";
import { handlebars } from "./frameworks/naming/handlebars.ts";
import { laravelAliases } from "./frameworks/naming/laravel-aliases.ts";
import { laravelModels } from "./frameworks/naming/laravel-models.ts";
import { models } from "./frameworks/naming/models.ts";
import { pages } from "./frameworks/naming/pages.ts";
import { phpContainers } from "./frameworks/naming/php-containers.ts";
import { pythonTemplates } from "./frameworks/naming/python-templates.ts";
import { railsJobs } from "./frameworks/naming/rails-jobs.ts";
import { railsMacros } from "./frameworks/naming/rails-macros.ts";
import { railsModels } from "./frameworks/naming/rails-models.ts";
import { railsViews } from "./frameworks/naming/rails-views.ts";
import { razorViews } from "./frameworks/naming/razor-views.ts";
import { rspec } from "./frameworks/naming/rspec.ts";
import { springData } from "./frameworks/naming/spring-data.ts";
import { stores } from "./frameworks/naming/stores.ts";
import { templates } from "./frameworks/naming/templates.ts";
import { thymeleaf } from "./frameworks/naming/thymeleaf.ts";
import { twig } from "./frameworks/naming/twig.ts";
import { vue } from "./frameworks/naming/vue.ts";
import { changedOffers, offerListings } from "./offers.ts";
import type { NamingUnit } from "./toolkit/naming.ts";

export const CONVENTIONS: NamingUnit[] = [
  // One line for each unit.
  vue,
  autoImports,
  pages,
  springData,
  models,
  djangoQueries,
  beans,
  stores,
  phpContainers,
  laravelAliases,
  laravelModels,
  rspec,
  flutter,
  railsJobs,
  railsMacros,
  railsModels,
  templates,
  angular,
  bladeViews,
  goTemplates,
  handlebars,
  pythonTemplates,
  railsViews,
  razorViews,
  thymeleaf,
  twig,
];

export const markConventions: AfterReading = (builder, fileName, text) => {
  const family = familyOf(builder.language);
  try {
    for (const { marks } of CONVENTIONS) marks?.[family]?.(builder, fileName, text);
  } catch (error) {
    builder.problem ??= `Could not be read to its end: ${messageOf(error).split("\n")[0]}`;
  }
};

export const listings = (path: string, facts: FileFacts): string[] => [
  ...changes.listings(path, facts, CONVENTIONS),
  ...offerListings(facts),
];

export const changedKeys = (path: string, before: FileFacts | undefined, after: FileFacts | undefined): number[] => [
  ...changes.changedKeys(path, before, after, CONVENTIONS),
  ...changedOffers(before, after),
];
