export type Location = "path" | "query" | "header" | "cookie";

/** OpenAPI 3's styles, with Swagger's tab-separated lists, and `json` for a parameter that is described by `content`. */
export type Style =
  "simple" | "label" | "matrix" | "form" | "spaceDelimited" | "pipeDelimited" | "tabDelimited" | "deepObject" | "json";

export interface Serialization {
  style: Style;
  explode: boolean;
  allowReserved?: boolean;
}

export interface ParameterBinding extends Serialization {
  /** The tool's argument. */
  key: string;
  /** The name on the wire. */
  name: string;
  in: Location;
}

export interface FieldEncoding extends Partial<Serialization> {
  contentType?: string;
  /** A string is the file in base64; with "or text" it is text, and only an object is a file. */
  file?: true | "or text";
}

export interface BodyBinding {
  kind: "json" | "form" | "multipart" | "text" | "binary";
  mediaType: string;
  /** The media type of a body that is a list, where that is another. */
  listType?: string;
  required: boolean;
  /** The argument that is the whole body. Without it the body is put together from `fields`. */
  key?: string;
  /** Pairs of an argument and the body's property. */
  fields?: [key: string, name: string][];
  /** Whether arguments that the schema does not name go into the body. */
  open?: boolean;
  encodings?: Record<string, FieldEncoding>;
}

/** How a tool's arguments become an HTTP request. */
export interface HttpBinding {
  method: string;
  path: string;
  /** The description's address where it is only a path. It goes after a base URL that has none. */
  basePath?: string;
  /** The operation's own address, which holds as long as calls go to the description's. */
  server?: { url: string; inPlaceOf: string };
  parameters: ParameterBinding[];
  body?: BodyBinding;
  accept?: string;
}

export function isJsonMediaType(mediaType: string): boolean {
  return /^[^;]*[/+]json\s*(;|$)/i.test(mediaType);
}

export function isTextMediaType(mediaType: string): boolean {
  return /^text\/|^[^;]*[/+.-](xml|yaml|ndjson|jsonl|json-seq|javascript|graphql|sql|csv|toml|urlencoded)\s*(;|$)|charset=/i.test(
    mediaType,
  );
}
