/** For a server on 127.0.0.1. */
export async function selfSigned() {
  const { generate } = await import("selfsigned");
  const extensions = [{ name: "subjectAltName", altNames: [{ type: 7, ip: "127.0.0.1" }] }];
  const pems = await generate([{ name: "commonName", value: "test" }], {
    keyType: "ec",
    algorithm: "sha256",
    extensions,
  });
  return { cert: pems.cert, key: pems.private };
}
