// Starts the app, and draws it again whenever the address or anything stored changes.
import { render } from "preact";
import { speak } from "../shared/language.ts";
import { App } from "./App.tsx";
import { openEngine } from "./engine.ts";
import { chosenLanguage, preferences, settleRules } from "./preferences.ts";
import { changes } from "./store.ts";

const page = document.documentElement;
const deviceIsDark = matchMedia("(prefers-color-scheme: dark)");

function followPreferences(): void {
  speak(chosenLanguage());
  page.lang = chosenLanguage();
  page.dataset.theme = preferences.value.theme ?? (deviceIsDark.matches ? "dark" : "light");
}

function draw(): void {
  followPreferences();
  render(<App />, document.getElementById("app") as HTMLElement);
}

let isDue = false;

/** A change may come while the app is being drawn, so the next drawing waits for that to end. */
function drawSoon(): void {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    draw();
  });
}

/** Only a hosted app can be installed. A file on disk has no manifest or service worker beside it. */
function offerToInstall(): void {
  if (!location.protocol.startsWith("http")) return;
  for (const [rel, href] of [
    ["manifest", "manifest.webmanifest"],
    ["apple-touch-icon", "icon.png"],
  ]) {
    document.head.append(Object.assign(document.createElement("link"), { rel, href }));
  }
  // This fails where index.html is hosted alone, and the app then works online only.
  navigator.serviceWorker?.register("service-worker.js").catch(console.warn);
}

async function start(): Promise<void> {
  followPreferences();
  await openEngine();
  await settleRules();
  changes.addEventListener("change", drawSoon);
  deviceIsDark.addEventListener("change", drawSoon);
  draw();
  page.className = "started";
  offerToInstall();
}

start().catch((error) => {
  console.error(error);
  page.className = "unsupported";
});
