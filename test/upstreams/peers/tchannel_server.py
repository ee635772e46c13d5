"""Mirror on Uber's TChannel, with thriftrw reading the definition."""
import collections
import collections.abc
import json
import os
import sys
import threading
from pathlib import Path

collections.MutableMapping = collections.abc.MutableMapping  # Its Tornado is older than Python 3.10.
from tchannel import TChannel, thrift
from tornado.ioloop import IOLoop

mirror = thrift.load(str(Path(__file__).with_name("mirror.thrift")))
channel = TChannel("mirror", hostport="127.0.0.1:0")
register = channel.thrift.register(mirror.Mirror)


@register
def echo(request):
    return request.body.value


@register
def show(request):
    return json.dumps({"large": request.body.value.large, "headers": request.headers})


@register
def refuse(request):
    if request.body.reason:
        raise mirror.common.Refused(reason=request.body.reason, code=7)


@register
def crash(request):
    raise ValueError("undeclared")


channel.listen()
print(json.dumps({"port": channel.port}), flush=True)
threading.Thread(target=lambda: (sys.stdin.read(), os._exit(0))).start()
IOLoop.current().start()
