import { Store } from "../store.ts";

export type Theme = "light" | "dark";

const KEY = "loregate-theme";
const system = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = (): Theme => (system.matches ? "dark" : "light");

export const theme = new Store<Theme>("light");

export function applyTheme(): void {
  const chosen = localStorage.getItem(KEY);
  theme.set(chosen === "light" || chosen === "dark" ? chosen : systemTheme());
  document.documentElement.dataset.theme = theme.value;
  system.onchange = applyTheme;
}

/** Switching back to the system's theme follows the system again. */
export function switchTheme(): void {
  const next = theme.value === "dark" ? "light" : "dark";
  if (next === systemTheme()) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, next);
  applyTheme();
}
