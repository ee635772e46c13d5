import { expect, test } from "vitest";
import { indexed } from "../support/knowledge.ts";

test("a client depends on the service that it calls, and not on where the definition lies", async () => {
  const { ask } = await indexed({
    contracts: {
      "bell.proto": 'syntax = "proto3";\npackage bell;\nmessage M {}\nservice Bell { rpc Ring(M) returns (M); }\n',
    },
    tower: {
      "serve.py":
        "import bell_pb2_grpc\nclass Tower(bell_pb2_grpc.BellServicer):\n    def Ring(self, request, context):\n        pass\n",
    },
    door: { "push.py": "import bell_pb2_grpc\ndef push(channel):\n    bell_pb2_grpc.BellStub(channel).Ring(None)\n" },
  });
  const { modules } = await ask("wiki_list_modules");
  expect(Object.fromEntries(modules.map((one) => [one.module_id, one.depends_on]))).toEqual({
    contracts: [],
    door: ["tower"],
    tower: [],
  });
  const { sections } = await ask("context_pack", { intent: "overview" });
  expect(sections.find(({ title }) => title.startsWith("Dependencies")).content).toBe("door depends on tower");
});
