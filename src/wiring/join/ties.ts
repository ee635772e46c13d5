// Which services know the address of which. That ties them whatever the client library is.
import { groupBy } from "../../base/collections.ts";
import { repositoryOf } from "../../languages/linking/project.ts";
import type { Address, Destination } from "../findings.ts";
import { innerHost, plainName } from "../toolkit/hosts.ts";
import { READ_BY_FRAMEWORK } from "../toolkit/setting-names.ts";
import { addressOf } from "./paths.ts";
import type { Placed } from "./routes.ts";
import { lastName, type Services } from "./services.ts";

/** A back end knows these addresses for its links and for CORS, and does not call them. */
const PAGE_ADDRESS =
  /(^(web|client|site|app|www)|(^|[_.:-])(front_?end|spa|ui))[_.:-]?(app|(app|base)?[_.-]?(url|host))$|[.:](frontend|(web|client)_?base(_?url)?)$/i;
/** To build such an image from a folder does not make it a service of the project. */
const INFRASTRUCTURE =
  /^(postgres|mysql|mariadb|mssql|mongo|dynamodb|redis|rabbit|elastic|prometheus|grafana|keycloak)[a-z]*$|^(kafka|nats|database)$|(^|[-_.])db$/i;
/** So many addresses in one place, the holder's own among them, are a list that all are given. */
const ADDRESS_BOOK = 3;
/** Unlike `Health__Checks__0__Uri`, which spells a key that a library may take with its whole section. */
const VARIABLE = /^[A-Z\d]+(_[A-Z\d]+)+$/;

/** `file` says that one service knows the address of another. */
export interface Tie {
  file: string;
  from: string;
  to: string;
  /** The setting or host by which it does. */
  spelt: string;
  /** What it calls the first service, if it speaks for several. */
  owner?: string;
}

interface Tied {
  finding: Placed;
  tie: Tie;
}

export function tiesAmong(findings: readonly Placed[], services: Services): Tie[] {
  const tied = findings.flatMap((finding) => {
    const tie = tieOf(finding, services);
    return tie ? { finding, tie } : [];
  });
  const isGiven = ({ finding }: Tied) => finding.kind === "address" && !isRead(finding);
  // Where a service is seen to read what it is given, the addresses that it does not read are left-overs.
  const reading = new Set(
    tied.flatMap(({ finding, tie }) =>
      isRead(finding) && tie.from !== tie.to && services.valuesOf(tie.spelt, tie.from).length > 0 ? tie.from : [],
    ),
  );
  const addresses = findings.filter((finding) => finding.kind === "address");
  const configured = new Set(addresses.flatMap((one) => (one.needsReader && services.ownerOf(one)) || []));
  const readers = groupBy(addresses.filter(isRead), ({ to }) => plainName(to.setting ?? ""));
  const readingVariables = new Set(
    addresses.filter((one) => isRead(one) && VARIABLE.test(one.to.setting ?? "")).map(({ file }) => services.of(file)),
  );
  const isLeftOver = ({ finding, tie: { from } }: Tied) => {
    const heldBy = finding.kind === "address" ? finding.heldBy : undefined;
    if (heldBy === undefined || READ_BY_FRAMEWORK.test(heldBy)) return false;
    if (reading.has(from) && !configured.has(from)) return true;
    if (!configured.has(from) && !(VARIABLE.test(heldBy) && readingVariables.has(from))) return false;
    // The reader may be a library, which each service gives an address of its own.
    return !readers.get(plainName(heldBy))?.some(({ file }) => services.mayRun(from, services.of(file)));
  };
  const placeOf = ({ tie }: Tied) => `${tie.file} ${tie.from}`;
  const given = groupBy(tied.filter(isGiven), placeOf);
  const isUnused = (one: Tied) => {
    const callees = new Set(given.get(placeOf(one))?.map(({ tie }) => tie.to));
    return isLeftOver(one) || (callees.has(one.tie.from) && callees.size >= ADDRESS_BOOK);
  };
  return tied
    .filter((one) => !(isGiven(one) && isUnused(one)))
    .map(({ tie }) => tie)
    .filter(({ from, to }) => from !== to && !(to.includes("/") && INFRASTRUCTURE.test(lastName(to))));
}

const isRead = (finding: Placed): finding is Placed<Address> =>
  finding.kind === "address" && finding.heldBy === undefined && finding.to.setting !== undefined;

const spellingOf = ({ host, setting, port }: Destination) => host ?? setting ?? port ?? "";

function tieOf(finding: Placed, services: Services): Tie | undefined {
  const { file } = finding;
  if (finding.kind === "request") {
    const to = finding.role === "own" && !finding.possible ? services.aimOf(finding)?.service : undefined;
    if (!to || PAGE_ADDRESS.test(finding.baseFrom?.name ?? "")) return undefined;
    const { host } = addressOf(finding.url);
    return { file, from: services.of(file), to, spelt: innerHost(host) ?? finding.baseFrom?.name ?? host };
  }
  if (finding.kind !== "address" && finding.kind !== "proxy") return undefined;
  const from = services.ownerOf(finding);
  const heldBy = finding.kind === "address" ? finding.heldBy : undefined;
  if (!from || (finding.kind === "address" && PAGE_ADDRESS.test(heldBy ?? finding.to.setting ?? ""))) return undefined;
  // Code that reads a setting which only others are given has it from a library, or no longer needs it.
  const holders = isRead(finding) ? services.holdersOf(finding.to.setting ?? "", repositoryOf(file)) : [];
  const owners = holders.map((holder) => services.ownerOf(holder));
  if (owners.length > 0 && owners.every((owner) => owner?.includes("/") && owner !== from)) return undefined;
  const meant = finding.to.host || finding.to.setting ? finding.to : { ...finding.to, setting: heldBy };
  const to = services.behind(meant, from);
  // A library's default would tie every service that uses the library.
  const isLibrarys = from === repositoryOf(file) && to?.startsWith(`${from}/`) && finding.kind === "address";
  if (isLibrarys && !finding.to.host && !holders.some((holder) => holder.to.host) && (heldBy || holders.length > 0))
    return undefined;
  return to ? { file, from, to, spelt: spellingOf(finding.to), owner: finding.owner } : undefined;
}
