// From inside, since a process for each of 800 `registry add` would take minutes.
import { openHome } from "../../../src/base/home.ts";
import { LiveSettings } from "../../../src/base/settings/load.ts";
import { Gateway } from "../../../src/gateway/gateway.ts";
import { readSource } from "../../../src/gateway/read-source.ts";
import { COMMAND_LINE as by } from "../../../src/gateway/registry/state.ts";
import { Tokens } from "../../../src/server/identity/tokens.ts";

/** Enables each server from its description at the API's address, and gives the tokens of some agents and an admin. */
export async function fillHome(folder, servers, address, agentCount) {
  const home = openHome(folder);
  const settings = new LiveSettings(home);
  const gateway = new Gateway(home, settings);
  for (const name of servers) {
    const source = { kind: "openapi", definition: `${address}/${name}/openapi.json`, address };
    gateway.registry.addRead(name, source, await readSource(home, settings.current, name, source), { by });
    await gateway.registry.enable(name, "all", by);
  }
  await gateway.close();
  const tokens = new Tokens(home);
  const agents = Array.from({ length: agentCount }, (_, number) => tokens.create(`bot${number}`, "agent"));
  const admin = tokens.create("ann", "human", { admin: true });
  tokens.close();
  return { agents, admin };
}
