import type { INamespace } from "protobufjs";

/** How a tool's arguments become a gRPC call. The method's path is its operation. */
export interface GrpcBinding {
  request: string;
  response: string;
  serverStream: boolean;
  /** The request's JSON form is no object, so it is the argument `value`. */
  wrapped: boolean;
  /** Every type that the two messages need. */
  types: INamespace;
}
