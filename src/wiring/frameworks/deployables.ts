// The folders that are deployed: those with a Dockerfile or a platform's file, and packages that start a server.
import { manifestListing } from "../../languages/keys.ts";
import { foldersAbove, repositoryOf } from "../../languages/linking/project.ts";
import { defineFramework } from "../framework.ts";
import { serviceFolderOf } from "../toolkit/deployment.ts";
import type { Found } from "../toolkit/found.ts";
import type { Term } from "../toolkit/term.ts";
import { textOf } from "../toolkit/text.ts";

function addPackageOf({ file, resolver }: Term, found: Found): void {
  const folder = foldersAbove(file.path).find((above) => resolver.project.listed(manifestListing(above)).length > 0);
  if (folder) found.add({ kind: "deployable", folder, isWeak: true });
  // One Go module may hold several services, each with its own `cmd`.
  const own = /^(.*\/(?!(?:internal|pkg|src)\/)[^/]+)\/cmd\/.*\.go$/.exec(file.path)?.[1];
  if (own) found.add({ kind: "deployable", folder: own, isWeak: true });
}

/** `Dockerfile.cart` builds the folder `cart` that it names, if any. */
function folderBuiltBy(path: string, text: string): string | undefined {
  const [, before, after] = /(?:([\w-]+)\.)?Dockerfile(?:[.-]([\w-]+))?$/.exec(path) ?? [];
  const variant = before ?? after;
  if (!variant) return serviceFolderOf(path);
  const named = new RegExp(String.raw`\s(?:\./)?((?:cmd|apps|services|packages)/${variant})[\s/]`).exec(text)?.[1];
  return named && `${serviceFolderOf(path)}/${named}`;
}

const madeBy = (type: RegExp) => (call: Term, found: Found) =>
  (call.receiver ?? call.callee).isA(type) && addPackageOf(call, found);

export const deployables = defineFramework({
  appliesTo: {
    files:
      /^(?!.*\/(\.devcontainer|\.github|\.?ci|packaging|contrib|hack)\/).*\/(([\w-]+\.)?Dockerfile([.-][\w-]+)?|Containerfile|Procfile|fly\.toml|serverless\.ya?ml|next\.config\.\w+)$/,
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
  annotations: { SpringBootApplication: (annotation, _, found) => addPackageOf(annotation, found) },
  calls: {
    listen: madeBy(/^(express|fastify|koa|@nestjs|(node:)?https?)\b/),
    "ListenAndServe(TLS)?|Serve": madeBy(/^net\/http|grpc/),
    "Create(Slim|Application|Default)?Builder": madeBy(/(WebApplication|Host)$/),
    "FastAPI|Flask|get_[aw]sgi_application": madeBy(/^(fastapi|flask|django)\b/),
    // Aspire.
    AddProject(call, found) {
      const [project] = call.typeArguments;
      if (project) found.add({ kind: "host", name: textOf(call.args[0]), means: project.name });
    },
  },
});
