import { YAMLException } from "js-yaml";
import { type ParseError, parse as parseLeniently, printParseErrorCode } from "jsonc-parser";
import { messageOf } from "../../base/errors.ts";
import { readYaml, type YamlNode, yamlNodes } from "../../base/yaml.ts";
import { lineFinder } from "../lines.ts";
import { DefinitionError, type DefinitionFile } from "../operation.ts";

/** A JSON or YAML document as data. */
export function parseDocument(file: DefinitionFile): unknown {
  const isJson = /\.json$/i.test(file.name) ? /^\s*[{[/`]/.test(file.text) : /^\s*[{[]/.test(file.text);
  if (!isJson || /\.ya?ml$/i.test(file.name)) return parseYaml(file, readYaml);
  try {
    return JSON.parse(file.text);
  } catch (error) {
    const faults: ParseError[] = [];
    parseLeniently(file.text, faults, { disallowComments: true });
    const [fault] = faults;
    const reason = fault
      ? printParseErrorCode(fault.error)
          .replace(/\B[A-Z]/g, " $&")
          .toLowerCase()
      : messageOf(error);
    throw new DefinitionError(file.name, lineFinder(file.text)(fault?.offset ?? 0), `not valid JSON: ${reason}`);
  }
}

/** The document with the place of each key and value. JSON is read as YAML here. */
export function parseWithPlaces(file: DefinitionFile): YamlNode | undefined {
  return parseYaml(file, yamlNodes);
}

function parseYaml<Result>({ name, text }: DefinitionFile, read: (text: string, options: { json: true }) => Result[]) {
  try {
    const [document, ...others] = read(text, { json: true });
    if (others.length > 0) throw new YAMLException("it holds several documents");
    return document;
  } catch (error) {
    if (error instanceof RangeError) throw new DefinitionError(name, 1, "it is nested too deeply");
    if (!(error instanceof YAMLException)) throw error;
    throw new DefinitionError(name, (error.mark?.line ?? 0) + 1, `not valid YAML: ${error.reason}`);
  }
}
