// Manifests that are written in XML.
import { parseXml, XmlElement } from "@rgrove/parse-xml";

export type { XmlElement };

export function parseXmlRoot(text: string): XmlElement {
  const options = { includeOffsets: true, ignoreUndefinedEntities: true };
  // Blanks before the declaration are not XML, but build tools take them. Moving them keeps the lines.
  return parseXml(text.replace(/^(\s+)(<\?xml[^>]*>)/, "$2$1"), options).root as XmlElement;
}

/** The elements at the end of a path of names, where "*" is any name. */
export function elementsAt(element: XmlElement, path: string): XmlElement[] {
  return path
    .split("/")
    .reduce(
      (parents, name) =>
        parents.flatMap(({ children }) =>
          children.filter(
            (child): child is XmlElement => child instanceof XmlElement && [child.name, "*"].includes(name),
          ),
        ),
      [element],
    );
}

export function textAt(element: XmlElement, path: string): string | undefined {
  return elementsAt(element, path)[0]?.text.trim() || undefined;
}
