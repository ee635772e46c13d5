import protobuf from "protobufjs";
import { messageOf } from "../../base/errors.ts";
import { asPattern } from "../../base/words.ts";
import { lineFinder } from "../lines.ts";
import { DefinitionError, type DefinitionFile } from "../operation.ts";

const COMMENT_OR_STRING = /\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?/g;

/** The text with blanks for its comments and strings, so that offsets and lines stay. */
export function codeOf(text: string): string {
  return text.replace(COMMENT_OR_STRING, (match) => match.replace(/[^\n]/g, " "));
}

/** The lines on which a name stands as a whole word, outside comments. */
export function linesOfName(text: string, name: string): number[] {
  const lineAt = lineFinder(text);
  const word = new RegExp(`(?<![\\w.])${asPattern(name)}(?![\\w.])`, "g");
  return [...codeOf(text).matchAll(word)].map(({ index }) => lineAt(index));
}

/** Adds a file's declarations to `root`. */
export function parseProto({ name, text }: DefinitionFile, root: protobuf.Root): protobuf.IParserResult {
  try {
    Reflect.set(protobuf.parse, "filename", name);
    return protobuf.parse(text, root, { alternateCommentMode: true });
  } catch (error) {
    const message = messageOf(error);
    const [, reason = message, line] = /^(.*?) \((?:.*, )?line (\d+)\)$/s.exec(message) ?? [];
    // What the parser finds only when it adds a declaration, such as a duplicate, comes without a line.
    const subject = /'([\w.]+)'|\bid (\d+)/.exec(message);
    const guess = subject ? linesOfName(text, subject[1] ?? subject[2] ?? "").at(-1) : undefined;
    const readable = reason
      .replace(/^illegal [\w ]+ 'null'/, "unexpected end of file")
      .replace(/^illegal token/, "unexpected");
    throw new DefinitionError(name, line ? Number(line) : (guess ?? 1), readable.slice(0, 300));
  }
}

/** Everything declared in a namespace, at any depth. */
export function declarationsIn(namespace: protobuf.NamespaceBase): protobuf.ReflectionObject[] {
  return namespace.nestedArray.flatMap((nested) =>
    nested instanceof protobuf.Namespace ? [nested, ...declarationsIn(nested)] : nested,
  );
}

export function qualifiedName(declaration: protobuf.ReflectionObject): string {
  return declaration.fullName.slice(1);
}
