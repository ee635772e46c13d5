import { posix } from "node:path";
import type { Language } from "../language.ts";
import { existingNamespace } from "../linking/names.ts";
import { folderOf } from "../linking/project.ts";
import { NOTHING } from "../linking/values.ts";

/** A module is a folder. Its names are bound as they are written: "var.size", "aws_instance.web". */
export const terraform: Language = {
  name: "terraform",
  extensions: [".tf", ".tofu", ".tfvars"],
  reader: async () => (await import("./reader.ts")).readTerraform,
  namespaceKey: folderOf,
  resolveModule: (source, file, resolver) =>
    existingNamespace(resolver, posix.join(folderOf(file.path), source).replace(/\/$/, ""), file) ?? NOTHING,
};
