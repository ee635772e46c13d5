/** One operation as the graph sees it. Lines count from 1. */
export interface OutlinedOperation {
  /** `GET /pets/{id}`, `pkg.Service/Method` or `Service::method`. */
  operation: string;
  /** The method's name; for OpenAPI the operation id, or "" without one. */
  name: string;
  /** The service's name without its package; "" for OpenAPI. */
  service: string;
  /** The line of the name. */
  line: number;
  /** With the comment above it. */
  firstLine: number;
  lastLine: number;
  signature: string;
  doc?: string;
  /** The last names of the types that an RPC takes and gives. */
  request?: string;
  response?: string;
}

/** A Protobuf message or a Thrift struct. Names and types are without their packages and outer messages. */
export interface OutlinedMessage {
  name: string;
  fields: { name: string; type: string; line: number }[];
}

export const lastName = (type: string): string => type.slice(type.lastIndexOf(".") + 1);

export interface OutlinedService {
  name: string;
  line: number;
  firstLine: number;
  lastLine: number;
  doc?: string;
  /** Thrift: the service that it extends, as written (`shared.Base`). */
  extends?: string;
}

/** What one definition declares, read without its imports. */
export interface Outline {
  format: "openapi" | "protobuf" | "thrift";
  /** The Protobuf package; for OpenAPI the title; "" for Thrift. */
  package: string;
  /** Protobuf: file options (`go_package`…). Thrift: namespaces by language (`py`…). OpenAPI: `basePath`, `host`. */
  options: Record<string, string>;
  imports: string[];
  services: OutlinedService[];
  operations: OutlinedOperation[];
  messages?: OutlinedMessage[];
  problem?: { line: number; reason: string };
}
