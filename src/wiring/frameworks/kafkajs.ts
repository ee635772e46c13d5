import { defineFramework } from "../framework.ts";

const KAFKA = { medium: "kafka" };

export const kafkaJs = defineFramework({
  appliesTo: { family: "typescript", imports: ["kafkajs"], dependencies: ["kafkajs"] },
  calls: {
    send: (call, found) => found.publishes("topic", call.option("messages") && call.option("topic"), KAFKA),
    subscribe: (call, found) => found.subscribes("topic", call.option("topic", "topics"), KAFKA),
  },
});
