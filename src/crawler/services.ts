import { isGenerated, isTest, roleOf } from "../base/file-roles.ts";
import { compareText } from "../graph/model.ts";
import type { DeclaredService } from "./declared.ts";
import type { SurveyedFile } from "./survey.ts";

/** Definitions there stand for no running service. */
const SAMPLE_DATA = /(^|\/)(testdata|(__)?fixtures(__)?)\//i;
/** Folders that hold a copy of a definition, unlike `docs/`, which often holds the first. */
const COPIES = /(^|\/)(examples?|samples?|clients?|gen|build|target)\//i;

/** One service in one file. */
export interface Copy extends DeclaredService {
  in: SurveyedFile;
  /** "<repository>/<path>", with "#<key>" where a file can hold several. */
  origin: string;
}

/** The others still serve as imports. */
export function isOffered({ name }: SurveyedFile): boolean {
  return roleOf(name) !== "vendored" && !SAMPLE_DATA.test(name);
}

/** Each service with all of its copies. */
export function groupCopies(files: readonly SurveyedFile[]): Copy[][] {
  const namesakes = new Map<string, Copy[][]>();
  for (const file of files.filter(isOffered)) {
    for (const service of file.services) {
      const copy = {
        ...service,
        in: file,
        origin: `${file.repository.name}/${file.name}${service.key && `#${service.key}`}`,
      };
      const groups = namesakes.get(`${copy.kind} ${copy.identity}`) ?? [];
      namesakes.set(`${copy.kind} ${copy.identity}`, groups);
      const group = groups.find(([first]) => first && isSameService(first, copy));
      if (group) group.push(copy);
      else groups.push([copy]);
    }
  }
  return [...namesakes.values()].flat();
}

/** A gRPC service's name is all but unique by its package. A title or a Thrift name is not, so those must agree more. */
function isSameService(a: Copy, b: Copy): boolean {
  if (a.kind === "mcp") return true;
  if (a.kind === "grpc") return a.members.some((member) => b.members.includes(member));
  const languages = Object.keys(a.namespaces ?? {}).filter((language) => b.namespaces?.[language]);
  const isSameNamespace = languages.some((language) => a.namespaces?.[language] === b.namespaces?.[language]);
  return languages.length > 0 ? isSameNamespace : mostlyShared(a.members, b.members);
}

export function mostlyShared(a: readonly string[], b: readonly string[]): boolean {
  const inA = new Set(a);
  return b.filter((member) => inA.has(member)).length * 2 > Math.min(a.length, b.length) || a.length + b.length === 0;
}

/** The copy to register: from a repository that handles the service, first-hand, the fullest, the nearest to the top. */
export function bestCopy(copies: readonly Copy[], handledIn: ReadonlySet<string>): Copy | undefined {
  const rank = ({ in: file, members }: Copy) => [
    Number(!handledIn.has(file.repository.name)),
    Number(isTest(file.name) || isGenerated(file.name) || COPIES.test(file.name)),
    -members.length,
    file.name.split("/").length,
  ];
  const compare = (a: Copy, b: Copy) => {
    const other = rank(b);
    return (
      rank(a)
        .map((value, index) => value - (other[index] ?? 0))
        .find(Boolean) ?? compareText(a.origin, b.origin)
    );
  };
  return copies.toSorted(compare)[0];
}
