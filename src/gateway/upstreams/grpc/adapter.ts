import type { GrpcBinding } from "../../../idl/protobuf/binding.ts";
import { type Adapter, textResult } from "../adapter.ts";
import { Channel } from "./channel.ts";
import { Codec } from "./codec.ts";

const PROGRESS_EVERY_MS = 100;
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
        let reportedAt = 0;
        const onMessage = (progress: number) => {
          if (progress > 10 && Date.now() - reportedAt < PROGRESS_EVERY_MS) return;
          reportedAt = Date.now();
          call.onProgress?.({ progress, message: `Messages so far: ${progress}` });
        };
        const { serverStream } = binding;
        const request = codec.encode(call.arguments);
        const replies = await channel.call({ ...call, path: `/${operation}`, request, serverStream, onMessage });
        const messages = replies.map((reply) => codec.decode(reply));
        return textResult(JSON.stringify(serverStream ? messages : messages[0]));
      },
      close: () => channel.close(),
    };
  },
};
