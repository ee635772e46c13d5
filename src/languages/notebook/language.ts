import type { Language } from "../language.ts";
import { python } from "../python/language.ts";

export const notebook: Language = {
  ...python,
  name: "notebook",
  family: python.name,
  extensions: [".ipynb"],
  manifests: undefined,
  // Nothing can import a notebook.
  listings: undefined,
  reader: async () => (await import("./reader.ts")).readNotebook,
};
