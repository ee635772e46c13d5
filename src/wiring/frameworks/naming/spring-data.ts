// The methods that a Spring Data repository inherits are its own, so that each has its callers and its entity's type.
import { type ExpressionId, Flag, Op, UNKNOWN } from "../../../languages/code.ts";
import type { Builder } from "../../../languages/reading/builder.ts";
import { nameOf } from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";

const BASE = /^(Jpa|Mongo|Cassandra|Elasticsearch|Neo4j|R2dbc|(List|Reactive|Coroutine)?Crud|ReactiveMongo)Repository$/;
/** What each gives: the entity, a container of it, or nothing of interest. */
const METHODS: Record<string, string> = {
  save: "T",
  saveAll: "List",
  findById: "Optional",
  findAll: "List",
  findAllById: "List",
  existsById: "",
  count: "",
  delete: "",
  deleteById: "",
  deleteAll: "",
};

function mark(builder: Builder, _: string, text: string): void {
  if (!text.includes("Repository<")) return;
  for (const scope of builder.scopes.filter(({ kept }) => kept?.kind === "type")) {
    const { definition, code } = builder.symbols[scope.kept?.owner ?? -1] ?? {};
    const base = code?.bases?.find((id) => BASE.test(nameOf(builder, id)));
    if (!base || definition?.kind !== "interface") continue;
    const written = builder.at(base);
    const baseName = nameOf(builder, base);
    const entity: ExpressionId = written[0] === Op.index ? builder.instance(written[2] ?? UNKNOWN) : UNKNOWN;
    const isPlain = !/Reactive|Coroutine|R2dbc/.test(baseName);
    for (const [name, result] of Object.entries(METHODS)) {
      if (scope.kept?.names.includes(name)) continue;
      const signature = `${name}(…), inherited from ${baseName}`;
      const method = builder.define({
        name,
        kind: "method",
        line: definition.line,
        signature,
        flags: Flag.variadic,
        scope,
      });
      Object.assign(method.code, { parameters: [UNKNOWN], parameterNames: [""], optional: 1 });
      if (isPlain && result) method.code.value = result === "T" ? entity : builder.literal(result, entity);
    }
  }
}

export const springData: NamingUnit = { marks: { jvm: mark } };
