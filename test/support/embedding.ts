import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll } from "vitest";

/** Words of one group mean the same to the test models, and nothing to each other. */
export const MEANINGS = [
  ["refund", "reimburse", "repay"],
  ["parcel", "shipment", "freight"],
  ["password", "passphrase", "credential"],
  ["customer", "patron", "shopper"],
];

function safetensors(tensors) {
  let offset = 0;
  const header = {};
  for (const [name, { dtype, shape, values }] of Object.entries(tensors)) {
    header[name] = { dtype, shape, data_offsets: [offset, offset + values.byteLength] };
    offset += values.byteLength;
  }
  const json = Buffer.from(JSON.stringify(header));
  const data = Object.values(tensors).map(({ values }) => Buffer.from(values.buffer));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, ...data]);
}

const ONES = { F32: [Float32Array, 1], F16: [Uint16Array, 0x3c00], I8: [Int8Array, 127] };

/** The files of a Model2Vec model. `mapped` gives it a quantised vocabulary, where a group shares one row. */
export function staticModel({ groups = MEANINGS, dimensions = 20, dtype = "F32", mapped = false } = {}) {
  const words = ["[UNK]", ...groups.flat()];
  const axes = words.map((word) => groups.findIndex((group) => group.includes(word)) + 1);
  const rows = mapped ? [...new Set(axes)] : axes;
  const [Values, one] = ONES[dtype];
  const values = new Values(rows.length * dimensions);
  for (const [row, axis] of rows.entries()) values[row * dimensions + axis] = one;
  const mapping = {
    mapping: { dtype: "I64", shape: [words.length], values: BigInt64Array.from(axes, BigInt) },
    weights: { dtype: "F64", shape: [words.length], values: Float64Array.from(axes, () => 0.5) },
  };
  const tokenizer = {
    added_tokens: [],
    normalizer: { type: "Lowercase" },
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: null,
    decoder: null,
    model: { type: "WordPiece", unk_token: "[UNK]", vocab: Object.fromEntries(words.map((word, id) => [word, id])) },
  };
  return {
    "tokenizer.json": Buffer.from(JSON.stringify(tokenizer)),
    "model.safetensors": safetensors({
      embeddings: { dtype, shape: [rows.length, dimensions], values },
      ...(mapped && mapping),
    }),
  };
}

const servers = [];
afterAll(() => {
  for (const server of servers) server.close().closeAllConnections();
});

/** The address of a server on loopback that ends with the test file. */
export async function serveHttp(handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  servers.push(server);
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

/** Ollama's /api/embed over MEANINGS. Change the result's fields to change how it behaves. */
export async function ollamaEmbedder() {
  const ollama = { batches: [], dimensions: 8, contextChars: Infinity, state: "up" };
  ollama.url = await serveHttp(async (request, response) => {
    const { input } = JSON.parse(Buffer.concat(await request.toArray()));
    const reply = (status, body) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    if (ollama.state === "silent") return;
    if (ollama.state === "down") return request.socket.destroy();
    if (input.some((text) => text.length > ollama.contextChars)) {
      return reply(400, { error: "the input length exceeds the context length" });
    }
    ollama.batches.push(input);
    const vectorOf = (text) =>
      Array.from({ length: ollama.dimensions }, (_, axis) =>
        Number(MEANINGS[axis]?.some((word) => text.toLowerCase().includes(word)) ?? 0),
      );
    reply(200, { embeddings: input.map(vectorOf) });
  });
  return ollama;
}

/** A repository in which "reimburse patron" finds one function, but only by meaning. */
export const STORE = {
  "money.py": "def refund(customer):\n    return customer.balance\n",
  "post.py": "def track(parcel):\n    return parcel.place\n",
  "login.py": "def check(password):\n    return len(password) > 8\n",
};
