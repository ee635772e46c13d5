// ASP.NET's views and Blazor's components: which file an action, a partial's name or a tag means.
import { lineFinder } from "../../../idl/lines.ts";
import { closest, offered } from "../../../languages/linking/conventions.ts";
import { folderOf } from "../../../languages/linking/project.ts";
import { typesNear } from "../../../languages/razor/language.ts";
import { CODE_BEHIND, COMPONENT } from "../../../languages/razor/topics.ts";
import { addCall, callsOf, stringOf } from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";
import { asTemplates, pathsEndingIn } from "../../toolkit/rendering.ts";

/** A name is a path, or a view's name alone, or the folder of its controller, a blank and its name. */
const VIEW = "razor view";
const LAYOUT = /\bLayout\s*=\s*"([^"]+)"/g;

export const razorViews: NamingUnit = {
  marks: {
    csharp(builder, _, text) {
      if (!builder.language.isRendered && !/View\(/.test(text)) return;
      for (const call of callsOf(builder, /^(View|PartialView|(Render)?Partial(Async)?)$/)) {
        const method = builder.symbols[call.owner]?.definition;
        const type = method?.qualifiedName.split(".").at(-2) ?? "";
        const isComponent = /^Invoke(Async)?$/.test(method?.name ?? "");
        const folder = isComponent
          ? `Components/${type.replace(/ViewComponent$/, "")}`
          : type.replace(/Controller$/, "");
        const implied = isComponent ? "Default" : method?.name.replace(/Async$/, "");
        const name = stringOf(builder, call.args[0]) ?? (call.name.endsWith("View") ? implied : undefined);
        if (name) addCall(builder, builder.provided(VIEW, name.includes("/") ? name : `${folder} ${name}`), call);
      }
      const lineAt = lineFinder(builder.language.isRendered ? text : "");
      for (const { 1: name = "", index } of builder.language.isRendered ? text.matchAll(LAYOUT) : [])
        addCall(builder, builder.provided(VIEW, name), { line: lineAt(index), owner: -1 });
    },
  },
  provides: {
    [VIEW](written, file, resolver) {
      const [, folder, name = ""] = /^(?:(\S*) )?[~./]*(.*?)(?:\.cshtml)?$/s.exec(written) ?? [];
      const paths = pathsEndingIn(`${name}.cshtml`, file, resolver);
      const places = [
        folder ? `/${folder}/` : "",
        `${folderOf(file.path)}/`,
        "/Shared/",
        "/Pages/",
        name.includes("/") ? "/" : "",
      ];
      const found = places.map((place) => paths.filter((path) => place && path.endsWith(`${place}${name}.cshtml`)));
      return asTemplates(closest(found.find((some) => some.length > 0) ?? [], file.path, String), resolver);
    },
    [COMPONENT](name, file, resolver) {
      const components = offered(resolver, COMPONENT, name, file);
      return components.length > 0 ? components : typesNear(name, file, resolver);
    },
    [CODE_BEHIND]: (name, file, resolver) =>
      typesNear(name, file, resolver).filter(
        (type) => type.kind === "symbol" && type.symbol.file.path === `${file.path}.cs`,
      ),
  },
};
