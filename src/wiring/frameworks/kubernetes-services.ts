// Which workload a Kubernetes service leads to, the addresses that workloads are given, and the rules of ingresses.
import { objectOf } from "../../base/json-values.ts";
import { defineFramework } from "../framework.ts";
import { addSetting, isHelmTemplate, mappingsIn, textsAt, valuesAt, withoutActions } from "../toolkit/deployment.ts";
import type { TextFound } from "../toolkit/found.ts";
import { imageName } from "../toolkit/hosts.ts";

const KINDS = /^kind: *(Service|Deployment|StatefulSet|DaemonSet|ConfigMap|Ingress|HTTPRoute)\b/m;
const DEEPEST_PART = 2;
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
  LABELS.flatMap((label) => textsAt(labels, label))
    .filter((value) => !value.startsWith("_"))
    .map((value) => `label ${value}`);

export const kubernetesServices = defineFramework({
  appliesTo: { files: /\.ya?ml$/ },
  async text({ path, text }, found) {
    const chart = /([^/]+)(?:\/(?:helm|chart))?\/(?:templates\/.*|values\.ya?ml)$/.exec(path)?.[1] ?? "";
    if (/\/values\.ya?ml$/.test(path) && /env/i.test(text)) addValues((await mappingsIn(text))[0], chart, found);
    if (!KINDS.test(text)) return;
    // A chart names things "<release>-cart", or else after itself.
    const manifest = isHelmTemplate(path, text) ? withoutActions(text).replace(/(?<!_)_{4,}-/g, "") : text;
    for (const resource of await mappingsIn(manifest)) {
      const [written = ""] = textsAt(resource, "metadata", "name");
      const name = written.replace(/^_+$/, chart);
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

/** The `env` of a chart, or of one of the parts that its values name. */
function addValues(values: unknown, owner: string, found: TextFound, depth = 0): void {
  for (const [key, value] of Object.entries(objectOf(values))) {
    const isList = /^(extraE|e)nv(Vars)?$/.test(key);
    if (!isList && depth < DEEPEST_PART) addValues(value, key, found, depth + 1);
    for (const variable of isList ? valuesAt(value).map(objectOf) : []) {
      const pairs = "name" in variable ? [[variable.name, variable.value]] : Object.entries(variable);
      for (const [name, address] of pairs) addSetting(String(name), address, owner, found);
    }
  }
}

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
