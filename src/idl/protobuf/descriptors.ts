// Compiled descriptors, as server reflection gives them.
import protobuf from "protobufjs";
import descriptor from "protobufjs/ext/descriptor.js";
import { type Api, chosenServices } from "../operation.ts";
import type { GrpcBinding } from "./binding.ts";
import { grpcApi } from "./operations.ts";
import { declarationsIn, qualifiedName } from "./parse.ts";

interface Element {
  name: string;
  [list: string]: unknown;
}

export interface FileDescriptor extends Element {
  package: string;
  dependency: string[];
  sourceCodeInfo?: { location: { path: number[]; leadingComments: string; trailingComments: string }[] } | null;
}

/** For a path of source information: each list that a field number opens, and the kind of its elements. */
const STEPS: Record<string, Record<number, [list: string, kind: string]>> = {
  file: { 4: ["messageType", "message"], 5: ["enumType", "leaf"], 6: ["service", "service"] },
  message: { 2: ["field", "leaf"], 3: ["nestedType", "message"], 4: ["enumType", "leaf"] },
  service: { 2: ["method", "leaf"] },
};

export function decodeFileDescriptor(bytes: Uint8Array): FileDescriptor {
  return descriptor.FileDescriptorProto.decode(bytes) as unknown as FileDescriptor;
}

/** The methods of the named services. */
export function apiOfDescriptors(
  files: readonly FileDescriptor[],
  names: readonly string[],
  only?: string,
): Api<GrpcBinding> {
  const { fromDescriptor } = protobuf.Root as unknown as { fromDescriptor(set: object): protobuf.Root };
  const root = fromDescriptor(descriptor.FileDescriptorSet.create({ file: files }));
  for (const file of files) addComments(root, file);
  const services = declarationsIn(root)
    .filter((found) => found instanceof protobuf.Service)
    .filter((service) => names.includes(qualifiedName(service)))
    .sort((a, b) => (a.fullName < b.fullName ? -1 : 1));
  return grpcApi(chosenServices("The server's reflection", services, qualifiedName, only));
}

/** Most servers are built without their comments, but some keep them. */
function addComments(root: protobuf.Root, file: FileDescriptor): void {
  for (const { path, leadingComments, trailingComments } of file.sourceCodeInfo?.location ?? []) {
    const comment = (leadingComments || trailingComments).replace(/^ /gm, "").trim();
    if (!comment) continue;
    let [element, kind]: [Element | undefined, string] = [file, "file"];
    let declaration = file.package ? root.lookup(`.${file.package}`) : root;
    for (let at = 0; at < path.length && declaration; at += 2) {
      const [list = "", next = ""] = STEPS[kind]?.[path[at] ?? 0] ?? [];
      element = (element?.[list] as Element[] | undefined)?.[path[at + 1] ?? -1];
      kind = next;
      declaration =
        element && declaration instanceof protobuf.Namespace
          ? declaration.get(String(element.jsonName || element.name))
          : null;
    }
    if (declaration) declaration.comment = comment;
  }
}
