// Redux Toolkit's tables of addresses: `build.query({ query: (id) => `pets/${id}` })`.
import { HOLE } from "../findings.ts";
import { defineFramework } from "../framework.ts";
import { learn, methodOf } from "../toolkit/text.ts";

export const rtkQuery = defineFramework({
  appliesTo: { family: "typescript", imports: ["@reduxjs/toolkit/query"], calls: { injectEndpoints: () => true } },
  calls: {
    "query|mutation|infiniteQuery"(call, found) {
      const query = call.option("query")?.target();
      if (!query) return;
      const result = call.valueOf(query);
      const written = result.entry("method");
      for (const { text } of learn(result.entry("url") ?? result))
        if (text !== HOLE)
          found.request({ method: written ? methodOf(written) : "GET", url: `${HOLE}/${text.replace(/\?.*/s, "")}` });
    },
  },
});
