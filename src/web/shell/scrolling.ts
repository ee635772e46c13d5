// Back, forward and reload return to where the page was scrolled. A browser tries that before the view has loaded.

const SCROLLERS = ["html", ".sidebar", ".file", ".folder", ".panel", ".viewport"];
const TAKING_OVER = ["wheel", "touchstart", "pointerdown", "keydown"];
/** A view that has not changed for this long, and waits for nothing, is complete. */
const SETTLED_MS = 400;

type Positions = Record<string, [left: number, top: number]>;

let restoring: AbortController | undefined;

function remember(): void {
  if (restoring?.signal.aborted === false) return;
  const positions = SCROLLERS.flatMap((selector) => {
    const scroller = document.querySelector(selector);
    return scroller ? [[selector, [scroller.scrollLeft, scroller.scrollTop]]] : [];
  });
  if (!history.state) history.replaceState(`scrolled ${Math.random()}`, "");
  sessionStorage.setItem(history.state, JSON.stringify(Object.fromEntries(positions)));
}

/** Again after each part of the view arrives, until it is complete or the person takes over. */
function restore(): void {
  restoring?.abort();
  const saved = history.state && sessionStorage.getItem(history.state);
  if (!saved) return;
  const positions: Positions = JSON.parse(saved);
  const own = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  function scrollAll(): void {
    for (const [selector, [left, top]] of Object.entries(positions))
      document.querySelector(selector)?.scrollTo(left, top);
    clearTimeout(timer);
    if (document.querySelector("main:not(:has(.loading))")) timer = setTimeout(() => own.abort(), SETTLED_MS);
  }
  const observer = new MutationObserver(scrollAll);
  observer.observe(document.body, { childList: true, subtree: true });
  own.signal.onabort = () => observer.disconnect();
  for (const type of TAKING_OVER)
    addEventListener(type, () => own.abort(), { capture: true, passive: true, signal: own.signal });
  restoring = own;
  scrollAll();
}

export function keepScrollPositions(): void {
  history.scrollRestoration = "manual";
  // A click may leave before the last scroll was reported, and one that replaces the address leaves its entry bare.
  for (const type of ["scroll", "click", "pagehide"])
    addEventListener(type, remember, { capture: true, passive: true });
  addEventListener("popstate", restore);
  restore();
}
