// Reads a .csproj, or the Directory.Build.props that the projects below it share.
import { lineFinder } from "../../idl/lines.ts";
import type { Reader } from "../reading/builder.ts";
import { oneLine } from "../reading/text.ts";
import { elementsAt, parseXmlRoot, textAt } from "../reading/xml.ts";
import { GLOBAL_USINGS, PROJECT_PATH } from "./names.ts";

export const readProject: Reader = (b, text, fileName) => {
  const project = parseXmlRoot(text);
  const lineAt = lineFinder(text);
  const property = (name: string) => textAt(project, `PropertyGroup/${name}`);
  const items = (name: string) =>
    elementsAt(project, `ItemGroup/${name}`).filter(({ attributes }) => attributes.Include);
  const required = (item: string, nameOf: (include: string) => string) =>
    items(item).map(({ attributes, start }) => ({ name: nameOf(attributes.Include ?? ""), line: lineAt(start) }));
  // NuGet's names ignore case.
  const dependencies = [
    ...required("PackageReference", (name) => name.toLowerCase()),
    ...required("ProjectReference", (path) => PROJECT_PATH + path.replaceAll("\\", "/")),
  ];
  b.manifest = { provides: [], dependencies };

  if (fileName.endsWith(".csproj")) {
    const name =
      ["PackageId", "AssemblyName"].map(property).find((value) => value && !value.includes("$(")) ??
      fileName.replace(/\.csproj$/, "");
    const description = property("Description");
    b.manifest.provides.push(name.toLowerCase());
    b.package = {
      name,
      description: description && oneLine(description),
      entryPoints: [property("StartupObject") ?? []].flat(),
    };
  }

  if (items("Using").length > 0) b.openNamespace(GLOBAL_USINGS);
  for (const { attributes } of items("Using")) {
    const imported = (attributes.Include ?? "").split(".").reduce((owner, part) => b.member(owner, part), b.module(""));
    if (attributes.Alias) b.bind(attributes.Alias, imported);
    else b.wildcard(imported, true);
  }
};
