// One gesture makes one decision, about what was on the screen.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Longer than the slowest double click that Windows can be set to. */
const REST_MS = 1000;

/** The buttons on the screen, each with where it last stood, and what it does when the page moves it. */
const standing = new Map<Element, { place: string; onMoved(): void }>();

function placeOf(button: Element): string {
  const { left, top } = button.getBoundingClientRect();
  return `${Math.round(left)} ${Math.round(top)}`;
}

function survey(isPagesDoing: boolean): void {
  for (const [button, known] of standing) {
    const place = placeOf(button);
    if (isPagesDoing && place !== known.place) known.onMoved();
    known.place = place;
  }
}

const everyChange = { subtree: true, childList: true, characterData: true, attributeFilter: ["class", "open"] };
new MutationObserver(() => survey(true)).observe(document.body, everyChange);
for (const type of ["scroll", "resize", "input"])
  addEventListener(type, () => survey(false), { capture: true, passive: true });
// Enter that is held down is one gesture too.
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
});

/** A pause that begins anew whenever it is asked for. */
function useRest() {
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const [, show] = useState(false);
  return {
    isOn: () => timer.current !== undefined,
    begin(): void {
      clearTimeout(timer.current);
      timer.current = setTimeout(() => {
        timer.current = undefined;
        show(false);
      }, REST_MS);
      show(true);
    },
  };
}

interface DecideButtonProps {
  /** All that the person is deciding on, as it is shown. */
  about?: string;
  /** Without it, the button submits its form. */
  onDecide?(): void;
  busy?: boolean;
  class?: string;
  label?: string;
  /** Makes it a switch. */
  isOn?: boolean;
  children?: ComponentChildren;
}

/**
 * A button that changes something. It rests for a moment after it was pressed, and after what it is about has changed.
 * After it has appeared or moved it rests too, but only for the pointer, which may have been aimed at something else.
 */
export function DecideButton({
  about,
  onDecide,
  busy,
  class: look = "button",
  label,
  isOn,
  children,
}: DecideButtonProps) {
  const ref = useRef<HTMLButtonElement>(null);
  const shown = useRef(about);
  const forAll = useRest();
  const forPointer = useRest();
  useLayoutEffect(() => {
    const button = ref.current;
    if (!button) return;
    standing.set(button, { place: placeOf(button), onMoved: forPointer.begin });
    forPointer.begin();
    return () => void standing.delete(button);
  }, []);
  useLayoutEffect(() => {
    if (shown.current !== about) forAll.begin();
    shown.current = about;
  }, [about]);

  function onClick(event: MouseEvent): void {
    // `detail` counts the clicks of one gesture, and is 0 for a key.
    const isMisaimed = event.detail > 1 || (event.detail === 1 && forPointer.isOn());
    if (busy || isMisaimed || forAll.isOn()) event.preventDefault();
    else {
      forAll.begin();
      onDecide?.();
    }
  }
  return (
    <button
      ref={ref}
      type={onDecide ? "button" : "submit"}
      class={look}
      aria-label={label}
      aria-disabled={busy || forAll.isOn() || forPointer.isOn()}
      {...(isOn !== undefined && { role: "switch", "aria-checked": isOn })}
      onClick={onClick}
    >
      {children}
    </button>
  );
}
