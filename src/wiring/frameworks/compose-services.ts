// The services of a compose file: the folders that they are built from, their names, and the addresses they are given.
import path from "node:path";
import { objectOf } from "../../base/json-values.ts";
import { repositoryOf } from "../../languages/linking/project.ts";
import { defineFramework } from "../framework.ts";
import { addPort, addSetting, mappingsIn, serviceFolderOf, textsAt, valuesAt } from "../toolkit/deployment.ts";
import { imageName } from "../toolkit/hosts.ts";

const COMPOSE = /\/(docker-)?(compose|stack)([.-][^/]*)?\.ya?ml$/;

export const composeServices = defineFramework({
  appliesTo: { files: /\.ya?ml$/ },
  async text(file, found) {
    const isNamedSo = COMPOSE.test(file.path);
    if (!isNamedSo && !(/^services:/m.test(file.text) && /^\s+build:/m.test(file.text))) return;
    // A template is no YAML yet. Any other fault is the file's problem, which `status` shows.
    if ((!isNamedSo || /\{[{%]/.test(file.text)) && (await mappingsIn(file.text)).length === 0) return;
    const { readYaml } = await import("../../base/yaml.ts");
    const { services } = objectOf(readYaml(file.text, { json: true })[0]);
    for (const [name, service] of Object.entries(objectOf(services))) {
      const built = builtFrom(objectOf(service).build, file.path);
      const folder = built && (mountedApart(service, built, file.path) ?? built);
      const [image] = textsAt(service, "image");
      if (folder) found.add({ kind: "deployable", folder, name });
      else if (image && !objectOf(service).build)
        found.add({ kind: "host", name, means: imageName(image), isImage: true });
      const networks = Object.values(objectOf(objectOf(service).networks));
      for (const other of [
        ...textsAt(service, "container_name"),
        ...textsAt(service, "hostname"),
        ...textsAt(networks, "aliases"),
      ])
        if (other !== name) found.add({ kind: "host", name: other, means: name });
      for (const port of valuesAt(service, "ports"))
        addPort(objectOf(port).published ?? /(\d+)\}?:[^:]+$/.exec(String(port))?.[1], found, name);
      for (const entry of valuesAt(service, "environment")) {
        const pairs = typeof entry === "string" ? [entry.split(/=(.*)/s)] : Object.entries(objectOf(entry));
        for (const [variable = "", value] of pairs) addSetting(variable, value, name, found);
      }
    }
  },
});

/** Where the context is the whole repository, the place of the Dockerfile tells more. */
function builtFrom(build: unknown, file: string): string | undefined {
  const [context = "."] = typeof build === "string" ? [build] : textsAt(build, "context");
  const [dockerfile = "Dockerfile"] = textsAt(build, "dockerfile");
  if (!build || /[$:]/.test(context + dockerfile)) return undefined;
  const root = path.posix.join(path.posix.dirname(file), context).replace(/\/$/, "");
  const near = serviceFolderOf(path.posix.join(root, dockerfile));
  const folder = near.startsWith(`${root}/`) && !/\/(docker|deploy\w*)\//.test(near.slice(root.length)) ? near : root;
  return repositoryOf(folder) === repositoryOf(file) ? folder : undefined;
}

/** An image for development may hold only tools, and run a folder that is mounted into it. */
function mountedApart(service: unknown, built: string, file: string): string | undefined {
  const [working = ""] = textsAt(service, "working_dir");
  const [mounted] = textsAt(service, "volumes").flatMap((volume) => {
    const [source = "", target] = volume.split(":");
    return source.startsWith(".") && target && `${working}/`.startsWith(`${target}/`)
      ? path.posix.join(path.posix.dirname(file), source, working.slice(target.length)).replace(/\/$/, "")
      : [];
  });
  const isApart = mounted && !`${mounted}/`.startsWith(`${built}/`) && !built.startsWith(`${mounted}/`);
  return isApart && repositoryOf(mounted) === repositoryOf(file) ? mounted : undefined;
}
