// Which workload a Kubernetes service leads to, the addresses that workloads are given, and the rules of ingresses.
import { objectOf } from "../../base/json-values.ts";
import { defineFramework } from "../framework.ts";
import { addSetting, mappingsIn, type TextFound, textsAt, valuesAt } from "../toolkit/deployment.ts";
import { imageName } from "../toolkit/hosts.ts";

const KINDS = /^kind: *(Service|Deployment|StatefulSet|DaemonSet|ConfigMap|Ingress|HTTPRoute)\b/m;
const LABELS = [
  "app",
  "app.kubernetes.io/name",
  "app.kubernetes.io/component",
  "name",
  "service",
  "component",
  "io.kompose.service",
];

/** A label's value names a workload, but is no host. */
const labelsIn = (labels: unknown) =>
  LABELS.flatMap((label) => textsAt(labels, label)).map((value) => `label ${value}`);

export const kubernetesServices = defineFramework({
  appliesTo: { files: /\.ya?ml$/ },
  async text({ text }, found) {
    for (const resource of KINDS.test(text) ? await mappingsIn(text) : []) {
      const [name = ""] = textsAt(resource, "metadata", "name");
      const { kind, spec, data } = resource;
      if (kind === "Service")
        for (const means of labelsIn(objectOf(spec).selector)) found.add({ kind: "host", name, means });
      else if (kind === "Ingress") addIngress(resource, found);
      else if (kind === "HTTPRoute") addGatewayRoute(spec, found);
      else if (kind === "ConfigMap")
        for (const [key, value] of Object.entries(objectOf(data))) addSetting(key, value, "", found);
      else addWorkload(name, objectOf(spec).template, found);
    }
  },
});

function addWorkload(name: string, pod: unknown, found: TextFound): void {
  const [image] = textsAt(pod, "spec", "containers", "image");
  if (!image) return;
  found.add({ kind: "host", name, means: imageName(image), isImage: true });
  for (const label of labelsIn(valuesAt(pod, "metadata", "labels")))
    found.add({ kind: "host", name: label, means: name });
  for (const variable of valuesAt(pod, "spec", "containers", "env").map(objectOf))
    addSetting(String(variable.name), variable.value, name, found);
}

function addIngress(ingress: unknown, found: TextFound): void {
  const [rewrite] = textsAt(ingress, "metadata", "annotations", "nginx.ingress.kubernetes.io/rewrite-target");
  for (const rule of valuesAt(ingress, "spec", "rules", "http", "paths")) {
    const [host] = [...textsAt(rule, "backend", "service", "name"), ...textsAt(rule, "backend", "serviceName")];
    const [path = "/"] = textsAt(rule, "path");
    found.add({
      kind: "proxy",
      owner: "",
      to: { host },
      prefix: path.replace(/\/?\??[(*].*/, "") || "/",
      replacement: rewrite?.replace(/\$\d/, ""),
    });
  }
}

function addGatewayRoute(spec: unknown, found: TextFound): void {
  for (const rule of valuesAt(spec, "rules")) {
    const [host] = textsAt(rule, "backendRefs", "name");
    const [replacement] = textsAt(rule, "filters", "urlRewrite", "path", "replacePrefixMatch");
    for (const prefix of textsAt(rule, "matches", "path", "value"))
      found.add({ kind: "proxy", owner: "", to: { host }, prefix, replacement });
  }
}
