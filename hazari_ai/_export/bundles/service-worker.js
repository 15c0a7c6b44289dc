"use strict";
(() => {
  // app/service-worker.ts
  var PATIENCE = 1500;
  var HOME = new URL(".", location.href).href;
  var KEPT = [HOME, `${HOME}manifest.webmanifest`, `${HOME}icon.png`];
  async function fetchAndKeep(address, name) {
    const response = await fetch(address, { cache: "no-cache" });
    if (!response.ok) throw new Error(`the host answered ${response.status}`);
    await (await caches.open("hazari")).put(name, response.clone());
    return response;
  }
  async function freshOrKept(fresh, name) {
    const kept = await caches.match(name);
    if (!kept) return fresh;
    const late = new Promise((resolve) => setTimeout(resolve, PATIENCE, kept));
    return Promise.race([fresh.catch(() => kept), late]);
  }
  self.addEventListener("install", (event) => {
    event.waitUntil(Promise.all(KEPT.map((name) => fetchAndKeep(name, name))));
  });
  self.addEventListener("fetch", (fetching) => {
    const event = fetching;
    const { origin, pathname, search } = new URL(event.request.url);
    const name = origin + pathname.replace(/index\.html$/, "");
    if (!KEPT.includes(name)) return;
    const fresh = fetchAndKeep(name + search, name);
    event.respondWith(freshOrKept(fresh, name));
    event.waitUntil(fresh.catch(() => null));
  });
})();
