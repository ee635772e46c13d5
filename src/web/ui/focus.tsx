// Where the keyboard is, and how it gets about.

const focusOn = (selector: string) => document.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true });

/** After a link or a search has led somewhere, the keys scroll what is shown, unless the focus has a place in the view. */
export function focusContent(): void {
  if (document.activeElement?.matches("dialog *, .sidebar *, main *")) return;
  focusOn(document.querySelector(".file") ? ".file" : "main");
}

export function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof Element && target.matches("input:not([type=checkbox]), textarea, select");
}

/** P goes to the panel, and from there back to what it stands beside. */
export function switchToPanel(event: KeyboardEvent): void {
  if (event.key !== "p" || event.ctrlKey || event.metaKey || event.altKey || isTyping(event)) return;
  focusOn(document.activeElement?.closest(".panel") ? ".file, .box > button" : ".panel");
}

/** Stands before what has many links. The style sheet hides it while there is no panel. */
export function SkipToPanel() {
  return (
    <button type="button" class="skip to-panel" aria-keyshortcuts="P" onClick={() => focusOn(".panel")}>
      Skip to the panel <kbd>P</kbd>
    </button>
  );
}
