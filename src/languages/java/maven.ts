import { lineFinder } from "../../idl/lines.ts";
import type { Reader } from "../reading/builder.ts";
import { oneLine } from "../reading/text.ts";
import { elementsAt, parseXmlRoot, textAt, type XmlElement } from "../reading/xml.ts";

export const readPom: Reader = (b, text) => {
  const project = parseXmlRoot(text);
  const lineAt = lineFinder(text);
  const parentGroup = textAt(project, "parent/groupId");
  const ownGroup = textAt(project, "groupId") ?? parentGroup;
  const properties = new Map([
    ...elementsAt(project, "properties/*").map((property) => [property.name, property.text.trim()] as const),
    ["project.groupId", ownGroup],
    ["project.parent.groupId", parentGroup],
    ["project.artifactId", textAt(project, "artifactId")],
  ]);
  const expand = (value = "") => value.replace(/\$\{([^{}]+)\}/g, (whole, name) => properties.get(name) ?? whole);
  const nameOf = (element: XmlElement) =>
    `${expand(textAt(element, "groupId") ?? ownGroup)}:${expand(textAt(element, "artifactId"))}`;

  const required = ["parent", "dependencies/dependency", "profiles/profile/dependencies/dependency"];
  const dependencies = required
    .flatMap((path) => elementsAt(project, path))
    .map((element) => ({
      name: nameOf(element),
      line: lineAt((elementsAt(element, "artifactId")[0] ?? element).start),
    }));
  if (!textAt(project, "artifactId")) {
    b.problem = "It has no artifactId";
    return;
  }
  b.manifest = { provides: [nameOf(project)], dependencies };
  const description = textAt(project, "description");
  b.package = {
    name: nameOf(project),
    description: description && oneLine(description),
    entryPoints: [...new Set([...text.matchAll(/<mainClass>([^<]+)</g)].map((match) => expand(match[1]).trim()))],
  };
};
