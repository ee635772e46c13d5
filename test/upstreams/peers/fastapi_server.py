"""A FastAPI application, which describes itself at /openapi.json."""
import json
import os
import socket
import sys
import threading
from typing import Annotated

import uvicorn
from fastapi import Cookie, FastAPI, Form, Header, HTTPException, Query, UploadFile
from pydantic import BaseModel

app = FastAPI(title="Shop", generate_unique_id_function=lambda route: route.name)


class Item(BaseModel):
    id: int
    note: str | None = None
    parts: list["Item"] = []


@app.put("/items/{id}")
def replace(id: int, item: Item):
    return {"replaced": id, "by": item}


@app.get("/items")
def search(tags: Annotated[list[str], Query()], x_team: Annotated[str, Header()], theme: Annotated[str, Cookie()], new: bool = False):
    return [tags, x_team, theme, new]


@app.post("/notes")
def note(text: Annotated[str, Form()]):
    return text


@app.post("/files")
def upload(files: list[UploadFile], label: Annotated[str, Form()]):
    return {"label": label, "files": {file.filename: list(file.file.read()) for file in files}}


@app.delete("/items/{id}", status_code=204)
def remove(id: int):
    if id != 1:
        raise HTTPException(404, "No such item")


listener = socket.create_server(("127.0.0.1", 0))
print(json.dumps({"port": listener.getsockname()[1]}), flush=True)
threading.Thread(target=lambda: (sys.stdin.read(), os._exit(0))).start()
uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listener])
