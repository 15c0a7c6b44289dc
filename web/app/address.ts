// Where the player is. It stands after the # of the address, which browsers send to no server.
import { changes } from "./store.ts";

export type Fields = Record<string, string | undefined>;

export const address = (): Fields =>
  Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function hashOf(fields: Fields): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return `#${new URLSearchParams(given as string[][])}`;
}

const changed = () => changes.dispatchEvent(new Event("change"));

/** A step that Back takes back. */
export function go(fields: Fields): void {
  history.pushState({ isInApp: true }, "", hashOf(fields));
  window.scrollTo(0, 0);
  changed();
}

/** A change to the place where the player is. */
export function amend(fields: Fields): void {
  history.replaceState(history.state, "", hashOf(fields));
  changed();
}

/** Closes a screen that `go` opened. One that was opened by its address gives way to `parent`. */
export function leave(parent: Fields): void {
  if (history.state?.isInApp) history.back();
  else amend(parent);
}

window.addEventListener("hashchange", changed);
window.addEventListener("popstate", changed);
