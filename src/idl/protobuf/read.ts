import protobuf from "protobufjs";
import { messageOf } from "../../base/errors.ts";
import { lineFinder } from "../lines.ts";
import {
  type Api,
  chosenServices,
  DefinitionError,
  type DefinitionFile,
  missingImport,
  type ReadImport,
} from "../operation.ts";
import type { GrpcBinding } from "./binding.ts";
import { googleTypeFile } from "./google-types.ts";
import { grpcApi } from "./operations.ts";
import { declarationsIn, linesOfName, parseProto, qualifiedName } from "./parse.ts";
import { addWellKnown } from "./well-known.ts";

/** Files that declare options. Build tools fetch them, so repositories seldom hold them, and a call needs none. */
const OPTION_FILES =
  /^google\/api\/(annotations|http|client|field_behavior|field_info|resource|routing|visibility)\.proto$|^google\/protobuf\/\w+_features\.proto$|(^|\/)(validate\/validate|gogoproto\/gogo|options\/annotations|openapi\/?v3\/annotations)\.proto$/;

/** The methods of a .proto file's services, or of the one that is named. */
export async function readProto(
  file: DefinitionFile,
  readImport: ReadImport,
  only?: string,
): Promise<Api<GrpcBinding>> {
  const root = new protobuf.Root();
  const files = new Map([[file.name, file]]);
  const imported = new Set<string>();
  for (const current of files.values()) {
    const { imports = [], weakImports = [] } = parseProto(current, root);
    for (const reference of [...imports, ...weakImports]) {
      // As for protoc, an import's path names one file, wherever it is imported.
      if (imported.has(reference)) continue;
      imported.add(reference);
      if (await addWellKnown(root, reference)) continue;
      const found = (await readImport(reference, current.name)) ?? googleTypeFile(reference);
      if (found && !files.has(found.name)) files.set(found.name, found);
      if (found || OPTION_FILES.test(reference) || weakImports.includes(reference)) continue;
      const offset = Math.max(current.text.indexOf(`"${reference}"`), current.text.indexOf(`'${reference}'`), 0);
      throw missingImport(current.name, lineFinder(current.text)(offset), reference);
    }
  }
  resolveTypes(root, files, file);
  const services = declarationsIn(root).filter((found) => found instanceof protobuf.Service);
  const own = services.filter((service) => service.filename === file.name);
  // A file that only gathers others offers their services.
  return grpcApi(chosenServices(file.name, only || own.length === 0 ? services : own, qualifiedName, only));
}

function resolveTypes(root: protobuf.Root, files: ReadonlyMap<string, DefinitionFile>, main: DefinitionFile): void {
  try {
    root.resolveAll();
  } catch (error) {
    const [, name, owner] = /no such [\w ]+ '([\w.]+)'(?: in \w+ ([\w.]+))?|$/.exec(messageOf(error)) ?? [];
    const missing = name ?? /no such type: ([\w.]+)/.exec(messageOf(error))?.[1];
    if (!missing) throw new DefinitionError(main.name, 1, messageOf(error));
    const declaring = files.get((owner && root.lookup(owner)?.filename) || "");
    const file = declaring ?? [...files.values()].find(({ text }) => linesOfName(text, missing).length > 0) ?? main;
    const reason = `the type ${missing} is neither declared nor imported`;
    throw new DefinitionError(file.name, linesOfName(file.text, missing)[0] ?? 1, reason);
  }
}
