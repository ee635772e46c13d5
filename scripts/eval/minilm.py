"""all-MiniLM-L6-v2 (Apache-2.0) as the two embedders that docs/search.md measures.

    pip install onnxruntime 'tokenizers<1' safetensors huggingface_hub
    python minilm.py serve PORT     Ollama's /api/embed on loopback
    python minilm.py distil FOLDER  a static model: each token's vector, reduced and weighed as Model2Vec does
"""
import json
import shutil
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from safetensors.numpy import save_file
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 256
SMOOTHING = 1e-4

tokenizer_file = hf_hub_download(MODEL, "tokenizer.json")
tokenizer = Tokenizer.from_file(tokenizer_file)
tokenizer.no_padding()
tokenizer.enable_truncation(256)
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model_quantized.onnx"), options)


def embed(rows):
    ids = np.array(rows, dtype=np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    return session.run(None, inputs)[0].mean(axis=1)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["content-length"])))["input"]
        vectors = [embed([tokenizer.encode(text).ids])[0].tolist() for text in texts]
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"embeddings": vectors}).encode())

    def log_message(self, *_):
        pass


def distil(folder):
    start, end = tokenizer.encode("").ids
    rows = [[start, token, end] for token in range(tokenizer.get_vocab_size())]
    table = np.concatenate([embed(rows[at : at + 512]) for at in range(0, len(rows), 512)])
    table -= table.mean(axis=0)
    table = table @ np.linalg.eigh(table.T @ table)[1][:, -DIMENSIONS:]
    # The vocabulary is in order of frequency, which Zipf's law turns into a weight.
    frequency = 1 / np.arange(2, len(rows) + 2)
    table *= (SMOOTHING / (SMOOTHING + frequency / frequency.sum()))[:, None]
    folder.mkdir(parents=True, exist_ok=True)
    save_file({"embeddings": table.astype(np.float32)}, str(folder / "model.safetensors"))
    shutil.copy(tokenizer_file, folder / "tokenizer.json")


if sys.argv[1] == "serve":
    HTTPServer(("127.0.0.1", int(sys.argv[2])), Handler).serve_forever()
else:
    distil(Path(sys.argv[2]))
