// The drawing of a module among its parts and neighbours.
import { repoNameOf } from "../../graph/model.ts";
import { type Arrow, flowchartOf } from "./diagram.ts";
import type { Subject } from "./text.ts";

const MAX_ARROWS = 14;
const MAX_SYSTEM_ARROWS = 60;

/** A system's services; or else the parts of `holders`, and the module's neighbours. What is left out is counted. */
export function diagramOf({ outline, id, words }: Subject, holders: readonly string[]): string[] {
  const services = outline.servicesIn(id);
  const system = outline.system.filter((service) => services.includes(service.id));
  const isNear = (other: string) => repoNameOf(other) === outline.repo;
  const inner =
    services.length > 0
      ? system.flatMap(({ id: moduleId, calls, notifies }) => [
          ...calls.filter(isNear).map((other): Arrow => [moduleId, other]),
          ...notifies.filter(isNear).map((other): Arrow => [moduleId, other, true]),
        ])
      : holders.flatMap((folder) => outline.innerLinks(folder));
  const outer = (["use", "topic"] as const).flatMap((by) => [
    ...outline.neighbours(id, "in", by).map((other): Arrow => [other, id, by === "topic"]),
    ...outline.neighbours(id, "out", by).map((other): Arrow => [id, other, by === "topic"]),
  ]);
  // A service is drawn among its neighbours, and any other module that has parts as those.
  const near = outer.filter(([from, to]) => isNear(from) && isNear(to));
  const wanted = inner.length > 0 && (services.length > 0 || !outline.isUnit(id) || near.length === 0) ? inner : near;
  const drawn = wanted.slice(0, services.length > 0 ? MAX_SYSTEM_ARROWS : MAX_ARROWS);
  const chart = flowchartOf(id, [...drawn, ...outer.filter((arrow) => !near.includes(arrow))], services);
  return wanted.length > drawn.length ? [...chart, "", `${words.notDrawn}: ${wanted.length - drawn.length}.`] : chart;
}
