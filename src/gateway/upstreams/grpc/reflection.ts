import protobuf from "protobufjs";
import { LoregateError, messageOf } from "../../../base/errors.ts";
import type { Api } from "../../../idl/operation.ts";
import type { GrpcBinding } from "../../../idl/protobuf/binding.ts";
import { apiOfDescriptors, decodeFileDescriptor, type FileDescriptor } from "../../../idl/protobuf/descriptors.ts";
import { type RequestContext, UpstreamError } from "../adapter.ts";
import { replyTooLarge, unreadableReply } from "../failures.ts";
import type { Source } from "../source.ts";
import { Channel } from "./channel.ts";

/** The part of the reflection protocol that we use. It is the same in v1 and v1alpha. */
const { root: PROTOCOL } = protobuf.parse(`syntax = "proto3";
  message Question { oneof kind { string file = 3; string symbol = 4; string services = 7; } }
  message Answer { Files files = 4; Services services = 6; Failure failure = 7; }
  message Files { repeated bytes descriptors = 1; }
  message Services { repeated Service list = 1; }
  message Service { string name = 1; }
  message Failure { string message = 2; }`);

interface Answer {
  files: { descriptors: Uint8Array[] } | null;
  services: { list: { name: string }[] } | null;
  failure: { message: string } | null;
}

type Ask = (question: Record<string, string>) => Promise<Answer>;

/** The services that a running server says it has. */
export async function readByReflection(source: Source, context: RequestContext): Promise<Api<GrpcBinding>> {
  const channel = new Channel(source);
  let bytes = 0;
  const askIn =
    (version: string): Ask =>
    async (question) => {
      const path = `/grpc.reflection.${version}.ServerReflection/ServerReflectionInfo`;
      const request = PROTOCOL.lookupType("Question").encode(question).finish();
      let reply: Buffer = Buffer.alloc(0);
      await channel.call({ ...context, path, request, onMessage: (message) => (reply = message) });
      bytes += reply.length;
      if (bytes > context.limits.definition_bytes)
        throw replyTooLarge(context.limits.definition_bytes, "definition_bytes");
      return PROTOCOL.lookupType("Answer").decode(reply) as unknown as Answer;
    };
  try {
    for (const ask of ["v1", "v1alpha"].map(askIn)) {
      const listed = await ask({ services: "*" }).catch((error: unknown) => {
        if (!(error instanceof UpstreamError) || error.status !== "UNIMPLEMENTED") throw error;
      });
      if (listed) return await describe(ask, listed, source.service);
    }
  } catch (error) {
    throw error instanceof LoregateError ? error : unreadableReply(`its reflection is faulty (${messageOf(error)})`);
  } finally {
    channel.close();
  }
  const hint = "Switch reflection on in the server, or register it with --proto FILE --target HOST:PORT.";
  throw new UpstreamError("upstream_error", "The server does not offer reflection.", hint, { status: "UNIMPLEMENTED" });
}

async function describe(ask: Ask, { services }: Answer, only: string | undefined): Promise<Api<GrpcBinding>> {
  const names = (services?.list ?? []).map(({ name }) => name).filter((name) => !name.startsWith("grpc.reflection."));
  const files = new Map<string, FileDescriptor>();
  const take = (answer: Answer) => {
    for (const file of answer.files?.descriptors.map(decodeFileDescriptor) ?? []) files.set(file.name, file);
    return answer.failure;
  };
  const skipped = [];
  for (const symbol of names) {
    const failure = take(await ask({ symbol }));
    if (failure) skipped.push({ operation: symbol, reason: `the server does not describe it: ${failure.message}` });
  }
  const asked = new Set<string>();
  for (const { dependency } of files.values()) {
    for (const file of dependency) {
      if (files.has(file) || asked.has(file)) continue;
      asked.add(file);
      take(await ask({ file }));
    }
  }
  const api = apiOfDescriptors([...files.values()], names, only);
  return { ...api, skipped: [...skipped, ...api.skipped] };
}
