// The engine's own thread. Its first message is the engine's data, and the rest are questions.
import { open } from "../engine/open.ts";
import type { Hazari } from "../engine/types.ts";

let opened: Promise<Hazari> | undefined;

function bytesOf(base64: string): Uint8Array {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

self.onmessage = async ({ data }) => {
  if (!opened) {
    opened = open(bytesOf(data));
    return;
  }
  try {
    const engine = await opened;
    const name: keyof Hazari = data.name;
    self.postMessage({ answer: name === "offered" ? engine.offered : engine[name](data.body) });
  } catch (error) {
    self.postMessage({ error: (error as Error).message });
  }
};
