import { LoregateError } from "../../../base/errors.ts";
import type { JsonObject } from "../../../base/json.ts";
import type { ThriftBinding, ThriftStruct } from "../../../idl/thrift/binding.ts";
import { type Adapter, type ToolResult, textResult, UpstreamError } from "../adapter.ts";
import { unreadableReply } from "../failures.ts";
import type { Source } from "../source.ts";
import { binaryProtocol } from "./binary.ts";
import { ByteReader, ByteWriter } from "./bytes.ts";
import { compactProtocol } from "./compact.ts";
import { Decoder } from "./decode.ts";
import { Encoder } from "./encode.ts";
import type { Transport } from "./exchange.ts";
import { MESSAGE_TYPES } from "./protocol.ts";
import { tchannelTransport } from "./tchannel.ts";
import { httpTransport, socketTransport } from "./transports.ts";

/** No field of a definition can have this name. */
const SUCCESS = "(success)";
const APPLICATION_EXCEPTION: ThriftStruct = {
  fields: [
    { id: 1, name: "message", type: { kind: "string" } },
    { id: 2, name: "type", type: { kind: "i32" } },
  ],
};
const APPLICATION_ERRORS =
  "UNKNOWN UNKNOWN_METHOD INVALID_MESSAGE_TYPE WRONG_METHOD_NAME BAD_SEQUENCE_ID MISSING_RESULT INTERNAL_ERROR PROTOCOL_ERROR".split(
    " ",
  );

type Reply = { result: JsonObject } | { exception: JsonObject };

export const adapter: Adapter<ThriftBinding> = {
  async read(source, context) {
    if (source.transport === "tchannel" && source.protocol === "compact") {
      throw new LoregateError(
        "invalid_arguments",
        "TChannel carries only the binary protocol.",
        "Leave out --protocol.",
      );
    }
    const { openDefinition } = await import("../definition-files.ts");
    const { file, readImport } = await openDefinition(source, context, { anyFolderAbove: true });
    return (await import("../../../idl/thrift/read.ts")).readThrift(file, readImport, source.service);
  },

  connect(source) {
    const transport = transportOf(source);
    // TChannel names the method and matches the reply itself, and carries the bare structs.
    const hasEnvelope = source.transport !== "tchannel";
    const protocol = source.protocol === "compact" && hasEnvelope ? compactProtocol : binaryProtocol;
    let calls = 0;
    return {
      async call(call) {
        const { binding } = call.tool;
        const { service, method, oneway, parameters, returns, throws } = binding;
        const sequence = ++calls % 2 ** 31;
        const output = new ByteWriter();
        const encoder = new Encoder(binding, protocol, output);
        const name = source.multiplexed ? `${service}:${method}` : method;
        if (hasEnvelope)
          encoder.wire.message({ name, sequence, type: oneway ? MESSAGE_TYPES.oneway : MESSAGE_TYPES.call });
        encoder.struct({ fields: parameters }, call.arguments, "");

        const fields = returns ? [{ id: 0, name: SUCCESS, type: returns }, ...throws] : throws;
        const decode = (bytes: Buffer): Reply => {
          const decoder = new Decoder(binding, protocol, new ByteReader(bytes));
          const header = hasEnvelope ? decoder.wire.message() : { type: MESSAGE_TYPES.reply, sequence };
          if (header.type === MESSAGE_TYPES.exception) return { exception: decoder.struct(APPLICATION_EXCEPTION) };
          if (header.type !== MESSAGE_TYPES.reply || header.sequence !== sequence)
            throw new Error("it does not answer this call");
          return { result: decoder.struct({ fields, union: true }) };
        };
        return resultOf(
          binding,
          await transport.send({ ...call, service, method, oneway, request: output.finish(), decode }),
        );
      },
      close: () => transport.close(),
    };
  },
};

function transportOf(source: Source): Transport {
  const { transport = /^https?:/i.test(source.address ?? "") ? "http" : "framed" } = source;
  if (transport === "tchannel") return tchannelTransport(source);
  return transport === "http" ? httpTransport(source) : socketTransport(source, transport === "framed");
}

function resultOf({ returns, throws }: ThriftBinding, reply: Reply | undefined): ToolResult {
  if (reply && "exception" in reply) {
    const status = APPLICATION_ERRORS[Number(reply.exception.type ?? 0)] ?? "UNKNOWN";
    const message = `${status}: ${String(reply.exception.message ?? "").slice(0, 2000)}`;
    const isUnknown = status === "UNKNOWN_METHOD";
    const hint = isUnknown
      ? "Check that the server has this service, and whether it needs --multiplexed."
      : "A write may or may not have been made.";
    throw new UpstreamError("upstream_error", message, hint, { status, httpStatus: isUnknown ? 404 : 500 });
  }
  const result = reply?.result ?? {};
  const thrown = throws.find(({ name }) => Object.hasOwn(result, name));
  if (thrown) {
    const status = "name" in thrown.type ? thrown.type.name : thrown.name;
    const message = `${status}: ${JSON.stringify(result[thrown.name]).slice(0, 4000)}`;
    // A declared exception is the service's considered answer, and no sign that it is unwell.
    throw new UpstreamError("upstream_error", message, "The service declares this exception. Read its fields.", {
      status,
      httpStatus: 400,
    });
  }
  if (returns && !(SUCCESS in result)) throw unreadableReply("it holds neither a result nor a declared exception");
  return textResult(JSON.stringify(returns ? result[SUCCESS] : {}));
}
