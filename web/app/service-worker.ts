// Keeps a hosted app working offline. The host is asked first, so an update is taken at the next
// opening. What the player entered is in `localStorage`, which an update does not touch.

interface WorkerEvent extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
  waitUntil(work: Promise<unknown>): void;
}

const PATIENCE = 1500; // milliseconds that a slow network gets before the kept page is shown
const HOME = new URL(".", location.href).href;
const KEPT = [HOME, `${HOME}manifest.webmanifest`, `${HOME}icon.png`];

async function fetchAndKeep(address: string, name: string): Promise<Response> {
  const response = await fetch(address, { cache: "no-cache" });
  if (!response.ok) throw new Error(`the host answered ${response.status}`);
  await (await caches.open("hazari")).put(name, response.clone());
  return response;
}

async function freshOrKept(fresh: Promise<Response>, name: string): Promise<Response> {
  const kept = await caches.match(name);
  if (!kept) return fresh;
  const late = new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE, kept));
  return Promise.race([fresh.catch(() => kept), late]);
}

self.addEventListener("install", (event) => {
  (event as WorkerEvent).waitUntil(Promise.all(KEPT.map((name) => fetchAndKeep(name, name))));
});

self.addEventListener("fetch", (fetching) => {
  const event = fetching as WorkerEvent;
  const { origin, pathname, search } = new URL(event.request.url);
  const name = origin + pathname.replace(/index\.html$/, "");
  if (!KEPT.includes(name)) return;
  // The query goes along, since it may hold the server's token.
  const fresh = fetchAndKeep(name + search, name);
  event.respondWith(freshOrKept(fresh, name));
  event.waitUntil(fresh.catch(() => null));
});

export {};
