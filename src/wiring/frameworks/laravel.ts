// Links to Laravel's routes by name, its policies, the jobs that are dispatched, and the methods that it calls.
import { camelize } from "inflection";
import { each } from "../../languages/linking/values.ts";
import { ANY_NAME, defineFramework, type Rule } from "../framework.ts";
import { Declaration, definitionOf } from "../toolkit/declaration.ts";
import type { Found } from "../toolkit/found.ts";
import { classNamed, methodIn } from "../toolkit/php-callables.ts";
import type { Term } from "../toolkit/term.ts";
import { textOf } from "../toolkit/text.ts";
import { modelsOf } from "./naming/laravel-models.ts";

/** By an ancestor's last name or a folder, the methods that Laravel calls, and how. The first that fits a method counts. */
const ENTRIES: [owner: RegExp, methods: RegExp, how: string][] = [
  [/\/Listeners\//, /^(handle\w*|__invoke|subscribe|failed)$/, "event listener"],
  [/\/Middleware\//, /^(handle|terminate)$/, "middleware"],
  [/\/Observers\//, /^(retrieved|(creat|updat|sav|delet|restor|forceDelet|replicat)(ing|ed))$/, "model observer"],
  [/\/Policies\//, /^[a-z]/, "policy"],
  [/^Command$/, /^(handle|__invoke)$/, "Artisan command"],
  [/^Mailable$/, /^(build|envelope|content|attachments|headers)$/, "mailable"],
  [/^Notification$/, /^(via|to[A-Z]\w*)$/, "notification"],
  [/^(ShouldQueue|Dispatchable)$/, /^(handle|failed|middleware|uniqueId|backoff|retryUntil)$/, "queued job"],
  [/ServiceProvider$/, /^(register|boot|map)$/, "service provider"],
  [/^(Console)?Kernel$/, /^(schedule|commands)$/, "scheduler"],
  [
    /^FormRequest$/,
    /^(rules|authorize|messages|attributes|after|withValidator|prepareForValidation|passedValidation)$/,
    "form request",
  ],
  [/^(JsonResource|ResourceCollection)$/, /^(toArray|with)$/, "API resource"],
  [/^(Validation)?Rule$/, /^(validate|passes|message)$/, "validation rule"],
  [/^CastsAttributes$/, /^[gs]et$/, "attribute cast"],
  [/^(Model|Authenticatable|Pivot)$/, /^(boot|booted|casts)$/, "Eloquent"],
  [/Manager$/, /^(create\w+Driver|getDefaultDriver)$/, "driver of a manager"],
  [/^(Seeder|Factory)$/, /^(run|definition|configure)$/, "seeding"],
];

function markEntries(type: Declaration, found: Found): void {
  const { file } = type.symbol;
  const names = [file.path, ...type.baseNames];
  const entries = ENTRIES.filter(([owner]) => names.some((name) => owner.test(name)));
  for (const [name, method] of entries.length > 0 ? type.methods : []) {
    const [, , how] = entries.find(([, methods]) => methods.test(name)) ?? [];
    const isPublic = file.facts.definitions.some(({ key, exported }) => key === method.symbol.key && exported);
    if (how && method.symbol.file === file && isPublic) found.entry(method, how);
  }
}

/** `authorize("update", $song)` runs `SongPolicy::update`. */
const askPolicy: Rule<Term> = (call, found) => {
  const [ability, subject] = call.args;
  const models = each(subject?.items[0]?.values ?? [], (value) => modelsOf(value, call.resolver));
  for (const model of models) {
    if (model.kind !== "instance") continue;
    const own = new Declaration(call.context, model.symbol).annotation(/^UsePolicy$/)?.args[0]?.values;
    const policy = own ?? classNamed(call, `App\\Policies\\${model.symbol.name}Policy`);
    found.edge(
      "calls",
      methodIn(call, policy, camelize(textOf(ability).replaceAll("-", "_"), true)),
      models.length > 1,
    );
  }
};

/** `Prune::dispatch()`, `dispatch(new Prune)` or `Bus::chain([new Prune])`. */
const runJobs: Rule<Term> = (call, found) => {
  const own = call.receiver?.values.filter(({ kind }) => kind === "symbol") ?? [];
  const given = call.args.slice(0, 1).flatMap(({ items }) => items.map(({ values }) => values));
  for (const jobs of call.frame ? [] : [own, ...given]) {
    for (const handler of jobs.map((job) => methodIn(call, [job], "handle"))) {
      found.edge("calls", handler, jobs.length > 1);
      if (call.name === "job") found.entry(handler, "scheduled");
    }
  }
};

export const laravel = defineFramework({
  appliesTo: {
    family: "php",
    imports: ["Illuminate"],
    dependencies: ["laravel/framework", "laravel/lumen-framework"],
    files: /\.blade\.php$/,
  },
  calls: {
    "route|to_route|(temporaryS|s)ignedRoute|redirectToRoute": ({ receiver, args }, found) => {
      // `$request->route("song")` reads a parameter.
      if (!receiver || /^(redirect|Redirect|URL|url|response)$/.test(receiver.name)) found.link(args[0]);
    },
    "authorize|allows|denies|check|inspect|can|cannot|cant": askPolicy,
    "dispatch(Sync|Now|If|Unless|AfterResponse|_sync|_now)?|job|chain|batch": runJobs,
  },
  classes: {
    [ANY_NAME]: markEntries,
    "Model|Authenticatable|User|Pivot"(model, found) {
      for (const [name, method] of model.methods) {
        const signature = found.isLinking(method.symbol.file) ? definitionOf(method.symbol)?.signature : undefined;
        if (signature && (/^[gs]et\w+Attribute$/.test(name) || /: *Attribute$/.test(signature)))
          found.entry(method, "accessor of an attribute");
      }
    },
  },
});
