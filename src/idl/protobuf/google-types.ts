import type { DefinitionFile } from "../operation.ts";

/** Google's common messages. Build tools fetch their files, so repositories that use them seldom hold them. */
const DECLARATIONS: Record<string, string> = {
  "api/httpbody": `import "google/protobuf/any.proto";
    message HttpBody { string content_type = 1; bytes data = 2; repeated google.protobuf.Any extensions = 3; }`,
  "rpc/status": `import "google/protobuf/any.proto";
    message Status { int32 code = 1; string message = 2; repeated google.protobuf.Any details = 3; }`,
  "type/date": "message Date { int32 year = 1; int32 month = 2; int32 day = 3; }",
  "type/decimal": "message Decimal { string value = 1; }",
  "type/latlng": "message LatLng { double latitude = 1; double longitude = 2; }",
  "type/money": "message Money { string currency_code = 1; int64 units = 2; int32 nanos = 3; }",
  "type/timeofday": "message TimeOfDay { int32 hours = 1; int32 minutes = 2; int32 seconds = 3; int32 nanos = 4; }",
};

/** What stands in for an import of one of them that is not found. */
export function googleTypeFile(reference: string): DefinitionFile | undefined {
  const [, key = "", folder] = /^google\/((\w+)\/\w+)\.proto$/.exec(reference) ?? [];
  const declarations = DECLARATIONS[key];
  return declarations
    ? { name: reference, text: `syntax = "proto3"; package google.${folder}; ${declarations}` }
    : undefined;
}
