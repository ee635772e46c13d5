import { loregate } from "../support/cli.ts";
import { makeHome, makeRepo } from "../support/workspace.ts";

export const TAX =
  "export function grossPrice(net) {\n  return net * 1.2;\n}\n\nexport function roundCents(sum) {\n  return Math.round(sum);\n}\n";

/** A library, and a shop in another repository that calls it. */
export async function indexedPair() {
  const pricing = makeRepo("pricing", { "package.json": '{"name": "pricing", "main": "tax.js"}', "tax.js": TAX });
  const shop = makeRepo("shop", {
    "package.json": '{"name": "shop", "dependencies": {"pricing": "1"}}',
    "cart.js":
      'import * as pricing from "pricing";\n\nexport const total = (net) => pricing.grossPrice(net);\nexport const cents = (sum) => pricing.roundCents(sum);\n',
  });
  const home = makeHome({ repos: [pricing, shop] });
  await loregate(home, "index");
  return { home, pricing, shop };
}
