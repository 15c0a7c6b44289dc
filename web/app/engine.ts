// Starts the engine in a worker, from the script and the data that the page holds.
import type { Hazari } from "../engine/types.ts";
import { Asker, type Reply } from "../shared/asking.ts";

const textOf = (id: string) => document.getElementById(id)?.textContent ?? "";

const script = new Blob([textOf("worker")], { type: "text/javascript" });
const worker = new Worker(URL.createObjectURL(script));
worker.postMessage(textOf("engine"));

export const engine = new Asker(
  (name, body) =>
    new Promise<Reply<unknown>>((resolve) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => resolve({ error: message ?? "the engine has stopped" });
      worker.postMessage({ name, body });
    }),
);

/** What was named at export. No screen is drawn before `openEngine` has set it. */
export let offered: Hazari["offered"];

export async function openEngine(): Promise<void> {
  offered = await engine.ask("offered", {});
}
