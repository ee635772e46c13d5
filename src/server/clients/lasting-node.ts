import { existsSync, realpathSync } from "node:fs";
import { programsOnPath } from "../../base/installation.ts";

/** From the folder of one version to the link that its installer moves along with each upgrade. */
const LINKS: [version: RegExp, link: string][] = [
  [/\/Cellar\/(node[^/]*)\/[^/]+\//, "/opt/$1/"],
  [/\/snap\/node\/\d+\//, "/snap/node/current/"],
  [/\/node-versions\/[^/]+\/installation\//, "/aliases/default/"],
  [/\/installs\/(node(?:js)?)\/(\d+)\.[^/]+\//, "/installs/$1/$2/"],
];
/** Folders on the PATH that last for one version, one shell or one project. */
const PASSING = /\d+\.\d+\.\d+|fnm_multishells|node_modules|[\\/](yarn--|xfs-)|^\/nix\/store\//;

/** A path to the running Node that will still lead to Node after an upgrade, if there is one. */
export function lastingNode(): string {
  const running = realpathSync(process.execPath);
  const linked = LINKS.flatMap(([version, link]) => (version.test(running) ? running.replace(version, link) : []));
  const onPath = programsOnPath("node").filter((file) => !PASSING.test(file));
  return [...linked, ...onPath].find((file) => existsSync(file) && realpathSync(file) === running) ?? process.execPath;
}
