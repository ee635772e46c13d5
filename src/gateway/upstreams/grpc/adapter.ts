import type { GrpcBinding } from "../../../idl/protobuf/binding.ts";
import type { Adapter } from "../adapter.ts";
import { Channel } from "./channel.ts";
import { Codec } from "./codec.ts";
import { collectStream, singleReply } from "./replies.ts";

const codecs = new WeakMap<GrpcBinding, Codec>();

export const adapter: Adapter<GrpcBinding> = {
  async read(source, context) {
    if (source.definition === undefined) return (await import("./reflection.ts")).readByReflection(source, context);
    const { openDefinition } = await import("../definition-files.ts");
    const { file, readImport } = await openDefinition(source, context, { anyFolderAbove: true });
    return (await import("../../../idl/protobuf/read.ts")).readProto(file, readImport, source.service);
  },

  connect(source) {
    const channel = new Channel(source);
    return {
      async call(call) {
        const { binding, operation } = call.tool;
        const codec = codecs.get(binding) ?? new Codec(binding);
        codecs.set(binding, codec);
        const request = { ...call, path: `/${operation}`, request: codec.encode(call.arguments) };
        return binding.serverStream ? collectStream(channel, request, codec) : singleReply(channel, request, codec);
      },
      close: () => channel.close(),
    };
  },
};
