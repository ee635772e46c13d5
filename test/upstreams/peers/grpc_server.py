"""Mirror on grpcio, with reflection. Argument: a folder for generated code, with key.pem and cert.pem for TLS."""
import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
from google.protobuf import empty_pb2, json_format, struct_pb2, wrappers_pb2
from grpc_reflection.v1alpha import reflection, reflection_pb2
from grpc_tools import protoc

here, folder = Path(__file__).parent, Path(sys.argv[1])
flags = [f"-I{here}", f"-I{Path(protoc.__file__).with_name('_proto')}", f"--python_out={folder}", f"--grpc_python_out={folder}"]
assert protoc.main(["protoc", *flags, *map(str, here.glob("*.proto"))]) == 0
sys.path.insert(0, str(folder))
import mirror_pb2
import mirror_pb2_grpc

waiting = set()


class Mirror(mirror_pb2_grpc.MirrorServicer):
    def Echo(self, request, context):
        return request

    def Show(self, request, context):
        context.set_compression(grpc.Compression.Gzip)
        return wrappers_pb2.StringValue(value=json_format.MessageToJson(request))

    def Count(self, request, context):
        for number in range(request.i32):
            yield mirror_pb2.Everything(number=number)

    def Fail(self, request, context):
        context.abort(grpc.StatusCode[request.value], "as asked: é")

    def Wait(self, request, context):
        gone = threading.Event()
        waiting.add(gone)
        context.add_callback(gone.set)
        yield empty_pb2.Empty()
        gone.wait()
        waiting.remove(gone)

    def Inspect(self, request, context):
        facts = {**dict(context.invocation_metadata()), "seconds": context.time_remaining(), "waiting": len(waiting)}
        return json_format.ParseDict(facts, struct_pb2.Struct())


server = grpc.server(ThreadPoolExecutor(8))
mirror_pb2_grpc.add_MirrorServicer_to_server(Mirror(), server)
reflection.enable_server_reflection(["demo.Mirror", reflection.SERVICE_NAME], server)
ports = {"plain": server.add_insecure_port("127.0.0.1:0")}
if (folder / "key.pem").exists():
    pair = [(folder / name).read_bytes() for name in ["key.pem", "cert.pem"]]
    ports["tls"] = server.add_secure_port("127.0.0.1:0", grpc.ssl_server_credentials([pair]))
server.start()

# grpcio offers reflection as v1alpha. The same messages under the name v1 make a server that has only that.
newer = grpc.server(ThreadPoolExecutor(2))
mirror_pb2_grpc.add_MirrorServicer_to_server(Mirror(), newer)
describe = grpc.stream_stream_rpc_method_handler(
    reflection.ReflectionServicer(["demo.Mirror"]).ServerReflectionInfo,
    reflection_pb2.ServerReflectionRequest.FromString,
    reflection_pb2.ServerReflectionResponse.SerializeToString,
)
newer.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("grpc.reflection.v1.ServerReflection", {"ServerReflectionInfo": describe})])
ports["v1"] = newer.add_insecure_port("127.0.0.1:0")
newer.start()
print(json.dumps(ports), flush=True)
sys.stdin.read()
server.stop(0)
newer.stop(0)
