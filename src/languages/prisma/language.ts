import type { Language } from "../language.ts";

export const prisma: Language = {
  name: "prisma",
  extensions: [".prisma"],
  reader: async () => (await import("./reader.ts")).readPrisma,
  // The files of one schema see each other's models.
  namespaceKey: (path) => /^.*\/prisma\/|^.*\//.exec(path)?.[0] ?? "",
};
