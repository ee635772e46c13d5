// Fills a registry from inside, since a process for each of 800 `registry add` would take minutes.
import { openHome } from "../../../src/base/home.ts";
import { LiveSettings } from "../../../src/base/settings/load.ts";
import { Gateway } from "../../../src/gateway/gateway.ts";
import { readSource } from "../../../src/gateway/read-source.ts";
import { COMMAND_LINE as by } from "../../../src/gateway/registry/state.ts";

export async function fillRegistry(folder, definition, servers, tools) {
  const home = openHome(folder);
  const settings = new LiveSettings(home);
  const gateway = new Gateway(home, settings);
  const source = { kind: "openapi", definition, address: "http://127.0.0.1:9" };
  const reading = await readSource(home, settings.current, "api", source);
  for (let server = 0, tool = 0; server < servers; server++) {
    const operations = [];
    for (; tool < ((server + 1) * tools) / servers; tool++) {
      const operation = reading.operations[tool % reading.operations.length];
      // Equal definitions would be stored once.
      operations.push({ ...operation, description: `${operation.description}\n\nService ${server}.` });
    }
    // Were it GitHub's file, `serve` would read all of that anew for each of them.
    const own = { ...source, definition: `${source.address}/${server}/openapi.json` };
    gateway.registry.addRead(`service-${server}`, own, { ...reading, operations }, { by });
    await gateway.registry.enable(`service-${server}`, "all", by);
  }
  await gateway.close();
}
