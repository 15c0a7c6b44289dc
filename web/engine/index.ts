// The entry of the package that `hazari export` writes, with the data in a module beside it.

import { open } from "./open.ts";
import data from "./packed.js";
import type { Hazari } from "./types.ts";

export async function load(): Promise<Hazari> {
  const text = atob(data);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return open(bytes);
}
