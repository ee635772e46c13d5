// The paths of the map's arrows.

export interface Point {
  x: number;
  y: number;
}

/** `x` and `y` are its middle. */
export interface Rectangle extends Point {
  width: number;
  height: number;
}

/** An arrow against the flow runs this far beside the one that goes with it. */
const ASIDE = 10;
/** The last stretch is straight, for the arrow's head. */
const NECK = 8;

/** From the first stop to the last, straight through each one between, and bending only in the gaps. */
export function curveAlong(axis: "x" | "y", stops: readonly Rectangle[]): string {
  const [across, length] = axis === "x" ? (["y", "width"] as const) : (["x", "height"] as const);
  const way = Math.sign((stops[1]?.[axis] ?? 0) - (stops[0]?.[axis] ?? 0));
  const point = (along: number, side: number) => (axis === "x" ? `${along},${side}` : `${side},${along}`);
  const steps = stops.slice(1).map((to, index) => {
    const from = stops[index] ?? to;
    const isFirst = index === 0;
    const isLast = index === stops.length - 2;
    const start = from[axis] + (way * from[length]) / 2;
    const end = to[axis] - (way * to[length]) / 2;
    const bent = isLast ? end - way * NECK : end;
    const a = from[across] + (way < 0 && isFirst ? ASIDE : 0);
    const b = to[across] + (way < 0 && isLast ? ASIDE : 0);
    const middle = (start + bent) / 2;
    return `${isFirst ? "M" : "L"}${point(start, a)}C${point(middle, a)} ${point(middle, b)} ${point(bent, b)}L${point(end, b)}`;
  });
  return steps.join("");
}

/** From border to border, bowed so that the link in the other direction does not lie on it. */
export function curveBetween(from: Rectangle, to: Rectangle): string {
  const bend = { x: (from.x + to.x) / 2 + (to.y - from.y) / 10, y: (from.y + to.y) / 2 - (to.x - from.x) / 10 };
  const borderOf = ({ x, y, width, height }: Rectangle) => {
    const share = Math.min(1, width / 2 / Math.abs(bend.x - x), height / 2 / Math.abs(bend.y - y));
    return `${x + (bend.x - x) * share},${y + (bend.y - y) * share}`;
  };
  return `M${borderOf(from)}Q${bend.x},${bend.y} ${borderOf(to)}`;
}
