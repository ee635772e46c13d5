"""The routes of Qdrant's REST API that loregate uses, over Qdrant's own engine: qdrant-edge.py FOLDER PORT KEY.

A field that it does not know is refused. Each request is appended to FOLDER/requests.jsonl, for the test that
checks them against the client's published types.
"""

import json
import re
import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import qdrant_edge as edge

folder, port, key = Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
MAX_REQUEST_BYTES = 32 * 2**20
alias_file = folder / "aliases.json"
shards = {place.name: edge.EdgeShard.load(str(place)) for place in folder.iterdir() if place.is_dir()}
aliases = json.loads(alias_file.read_text()) if alias_file.exists() else {}
turn = threading.Lock()


class Refusal(Exception):
    pass


def shard(name):
    if aliases.get(name, name) not in shards:
        raise Refusal(404, f"Not found: Collection `{name}` doesn't exist!")
    return shards[aliases.get(name, name)]


def filter_of(clauses):
    def condition(key, match):
        return edge.FieldCondition(key, match=edge.MatchAny(**match))

    return edge.Filter(**{name: [condition(**one) for one in listed] for name, listed in clauses.items()})


def create(name, vectors):
    if name in shards:
        raise Refusal(409, f"Wrong input: Collection `{name}` already exists!")
    (folder / name).mkdir()
    params = edge.EdgeVectorParams(vectors["size"], getattr(edge.Distance, vectors["distance"]))
    shards[name] = edge.EdgeShard.create(str(folder / name), edge.EdgeConfig(vectors=params))
    return True


def drop(name):
    shard(name).close()
    del shards[name]
    shutil.rmtree(folder / name)
    return change_aliases([{"delete_alias": {"alias_name": alias}} for alias in aliases if aliases[alias] == name])


def change_aliases(actions):
    for action in actions:
        if "create_alias" in action:
            aliases[action["create_alias"]["alias_name"]] = action["create_alias"]["collection_name"]
        else:
            del aliases[action["delete_alias"]["alias_name"]]
    alias_file.write_text(json.dumps(aliases))
    return True


def update(name, operation):
    shard(name).update(operation)
    shard(name).flush()
    return {"operation_id": 0, "status": "completed"}


def describe(name):
    info = shard(name).info()
    schema = {field: {"data_type": "keyword", "points": index.points} for field, index in info.payload_schema.items()}
    return {"points_count": info.points_count, "payload_schema": schema}


def search(name, query, filter, limit, params, with_payload):
    request = edge.QueryRequest(
        limit,
        query=edge.Query.Nearest(query),
        filter=filter_of(filter),
        params=edge.SearchParams(**params),
        with_payload=with_payload,
    )
    return {"points": [{"id": str(p.id), "score": p.score, "payload": p.payload} for p in shard(name).query(request)]}


Operation = edge.UpdateOperation
ONE = "/collections/{collection_name}"
ROUTES = {
    ("get", "/aliases"): lambda: {"aliases": [{"alias_name": a, "collection_name": c} for a, c in aliases.items()]},
    ("get", "/collections"): lambda: {"collections": [{"name": name} for name in shards]},
    ("post", "/collections/aliases"): change_aliases,
    ("get", ONE): describe,
    ("put", ONE): create,
    ("delete", ONE): drop,
    ("get", f"{ONE}/exists"): lambda name: {"exists": name in shards},
    ("put", f"{ONE}/index"): lambda name, field_name, field_schema: update(
        name, Operation.create_field_index(field_name, getattr(edge.PayloadSchemaType, field_schema.title()))
    ),
    ("put", f"{ONE}/points"): lambda name, points: update(
        name, Operation.upsert_points([edge.Point(**point) for point in points])
    ),
    ("post", f"{ONE}/points/delete"): lambda name, filter: update(
        name, Operation.delete_points_by_filter(filter_of(filter))
    ),
    ("post", f"{ONE}/points/query"): search,
}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        path, text = urlsplit(self.path).path, self.rfile.read(int(self.headers.get("content-length", 0)))
        if path == "/":
            return {"title": "qdrant - vector search engine", "version": "1.18.0"}
        if self.headers.get("api-key") != key:
            raise Refusal(401, "Invalid API key or JWT")
        if len(text) > MAX_REQUEST_BYTES:
            raise Refusal(400, "Payload error: JSON payload is larger than allowed")
        body = json.loads(text or "{}")
        for (method, route), run in ROUTES.items():
            found = re.fullmatch(route.replace("{collection_name}", "([^/]+)"), path)
            if found and method == self.command.lower():
                sample = {**body, "points": body["points"][:2]} if "points" in body else body
                with turn, open(folder / "requests.jsonl", "a") as log:
                    print(json.dumps({"method": method, "route": route, "body": sample}), file=log)
                    return {"result": run(*found.groups(), **body), "status": "ok", "time": 0}
        raise Refusal(404, "No such route")

    def handle_request(self):
        try:
            status, reply = 200, self.answer()
        except Refusal as refusal:
            status, reply = refusal.args[0], {"status": {"error": refusal.args[1]}}
        except Exception as error:
            status, reply = 400, {"status": {"error": f"Wrong input: {error}"}}
        text = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    do_GET = do_PUT = do_POST = do_DELETE = handle_request

    def log_message(self, *_):
        pass


ThreadingHTTPServer(("127.0.0.1", port), Handler).serve_forever()
