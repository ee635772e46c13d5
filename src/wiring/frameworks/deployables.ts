// The folders that are deployed: those with a Dockerfile or a platform's file, and packages that start a server.
import { manifestListing } from "../../languages/keys.ts";
import type { Resolver, SourceFile } from "../../languages/linking/model.ts";
import { folderOf, foldersAbove, repositoryOf } from "../../languages/linking/project.ts";
import { defineFramework } from "../framework.ts";
import type { CodeFile } from "../toolkit/code-file.ts";
import { serviceFolderOf } from "../toolkit/deployment.ts";
import type { Found } from "../toolkit/found.ts";
import type { Term } from "../toolkit/term.ts";
import { textOf } from "../toolkit/text.ts";

const TOOLS = /\/(tools?|hack|scripts|build|ci)\//;

const packageOf = ({ path }: SourceFile, { project }: Resolver) =>
  foldersAbove(path).find((above) => project.listed(manifestListing(above)).length > 0);

function addPackageOf({ file, resolver }: Term, found: Found): void {
  const folder = packageOf(file, resolver);
  if (folder) found.add({ kind: "deployable", folder, isWeak: true, startsServer: true });
}

/** A Go program is its own module, has its own `cmd`, or is the one of several in a `cmd` that a deployment names. */
function addProgram({ source, path, context, declarations }: CodeFile, found: Found): void {
  if (source.language.name !== "go" || TOOLS.test(path) || !declarations.some(({ name }) => name === "main")) return;
  const own = /^(.*\/(?!(?:internal|pkg|src)\/)[^/]+)\/cmd\/.*\.go$/.exec(path)?.[1];
  for (const folder of [packageOf(source, context.resolver), own])
    if (folder?.includes("/")) found.add({ kind: "deployable", folder, isWeak: true });
  found.add({ kind: "deployable", folder: folderOf(path), isWeak: true, needsName: true });
}

/** `Dockerfile.cart` builds the folder `cart` that it names, if any. `Dockerfile.prod` builds its own. */
function folderBuiltBy(path: string, text: string): string | undefined {
  const [, before, after] = /(?:([\w-]+)\.)?[dD]ockerfile(?:[.-]([\w-]+))?$/.exec(path) ?? [];
  const variant = before ?? after;
  if (!variant) return serviceFolderOf(path);
  const named = new RegExp(String.raw`\s(?:\./)?((?:cmd|apps|services|packages)/${variant})[\s/]`).exec(text)?.[1];
  if (named) return `${serviceFolderOf(path)}/${named}`;
  const isCopied = !/^(app|src)$/.test(variant) && new RegExp(String.raw`^COPY +(\./)?${variant}/? `, "m").test(text);
  if (isCopied) return `${serviceFolderOf(path.replace(/\/docker\/.*/, "/Dockerfile"))}/${variant}`;
  return /^(jvm|native|prod(uction)?)\b/.test(variant) ? serviceFolderOf(path) : undefined;
}

const madeBy = (type: RegExp) => (call: Term, found: Found) =>
  (call.receiver ?? call.callee).isA(type) && addPackageOf(call, found);

export const deployables = defineFramework({
  appliesTo: {
    files:
      /^(?!.*\/(\.devcontainer|\.github|\.?ci|packaging|contrib|hack)\/).*\/(([\w-]+\.)?[dD]ockerfile([.-][\w-]+)?|Containerfile|Procfile|fly\.toml|serverless\.ya?ml|next\.config\.\w+)$/,
    everywhere: true,
  },
  text({ path, text }, found) {
    const folder = folderBuiltBy(path, text);
    if (!folder) return;
    const sources = [...text.matchAll(/^(?:COPY|ADD) +(?:--(?!from)\S+ +)*((?:[\w./-]+ +)+)\S+ *$/gim)].flatMap(
      ([, list = ""]) => list.trim().split(/ +/),
    );
    const copies = sources
      .map((source) => `${repositoryOf(path)}/${source.replace(/^\.?\/|\/$/g, "")}`)
      .filter((copied) => !/\/\.?$/.test(copied));
    found.add({ kind: "deployable", folder, isWeak: true, copies });
  },
  file: addProgram,
  annotations: { SpringBootApplication: (annotation, _, found) => addPackageOf(annotation, found) },
  calls: {
    listen: madeBy(/^(express|fastify|koa|@nestjs|(node:)?https?)\b/),
    // A library may start the servers of others.
    "ListenAndServe(TLS)?|Serve": (call, found) =>
      !packageOf(call.file, call.resolver)?.includes("/") && madeBy(/^net\/http|grpc/)(call, found),
    // A page that is a package of its own.
    "createRoot|createApp|bootstrap(Application|Module)": (call, found) =>
      /\/(main|index)\.\w+$/.test(call.file.path) &&
      packageOf(call.file, call.resolver)?.includes("/") &&
      madeBy(/^(react-dom|vue|@angular)\b/)(call, found),
    "Create(Slim|Application|Default)?Builder": madeBy(/(WebApplication|Host)$/),
    "FastAPI|Flask|get_[aw]sgi_application": madeBy(/^(fastapi|flask|django)\b/),
    // Aspire.
    AddProject(call, found) {
      const [project] = call.typeArguments;
      if (project) found.add({ kind: "host", name: textOf(call.args[0]), means: project.name });
    },
  },
});
