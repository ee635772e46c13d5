"""Mirror on Apache Thrift, over each transport and protocol. Arguments: the compiler and a folder for its output."""
import json
import subprocess
import sys
import threading
from pathlib import Path

from thrift.protocol.TBinaryProtocol import TBinaryProtocolFactory
from thrift.protocol.TCompactProtocol import TCompactProtocolFactory
from thrift.server import THttpServer, TServer
from thrift.TMultiplexedProcessor import TMultiplexedProcessor
from thrift.transport import TSocket, TTransport

compiler, generated = sys.argv[1:]
subprocess.run([compiler, "-r", "-nowarn", "--gen", "py", "-out", generated, Path(__file__).with_name("mirror.thrift")], check=True)
sys.path.insert(0, generated)
from common.ttypes import Refused
from mirror import Mirror


class Handler:
    def __init__(self):
        self.noted = []

    def ping(self):
        return "pong"

    def echo(self, value):
        return value

    def show(self, value):
        return json.dumps(vars(value), default=repr)

    def refuse(self, reason):
        if reason:
            raise Refused(reason=reason, code=7)

    def crash(self):
        raise ValueError("undeclared")

    def note(self, text):
        self.noted.append(text)

    def notes(self):
        return self.noted


def start(transport, protocol):
    processor = Mirror.Processor(Handler())
    if transport == "multiplexed":
        inner, processor = processor, TMultiplexedProcessor()
        processor.registerProcessor("Mirror", inner)
    if transport == "http":
        server = THttpServer.THttpServer(processor, ("127.0.0.1", 0), protocol)
        port = server.httpd.server_port
    else:
        socket = TSocket.TServerSocket("127.0.0.1", 0)
        socket.listen()
        socket.listen = lambda: None  # The server would open another port.
        port = socket.handle.getsockname()[1]
        factory = TTransport.TBufferedTransportFactory if transport == "buffered" else TTransport.TFramedTransportFactory
        server = TServer.TThreadedServer(processor, socket, factory(), protocol, daemon=True)
    threading.Thread(target=server.serve, daemon=True).start()
    return port


protocols = {"binary": TBinaryProtocolFactory(), "compact": TCompactProtocolFactory()}
transports = ["framed", "buffered", "http", "multiplexed"]
print(json.dumps({f"{t} {name}": start(t, p) for t in transports for name, p in protocols.items()}), flush=True)
sys.stdin.read()
