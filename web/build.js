// Writes the bundles that the Python package ships. They are committed, so that installing it
// needs no Node, and the same source always gives the same bytes.
import { copyFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const BUNDLES = [
  { from: "engine/index.ts", to: "engine.js", format: "esm", external: ["./packed.js"] },
  { from: "app/main.tsx", to: "app.js", minify: true },
  { from: "app/worker.ts", to: "worker.js", minify: true },
  { from: "app/service-worker.ts", to: "service-worker.js" },
  { from: "app/shell/check.js", to: "check.js", bundle: false, target: "es5" },
  { from: "widget/main.tsx", to: "widget.js", format: "esm", minify: true },
];
const COPIES = {
  "engine/types.ts": "types.d.ts",
  "app/shell/index.html": "index.html",
  "app/shell/icon.png": "icon.png",
  "app/shell/manifest.webmanifest": "manifest.webmanifest",
};

for (const { from, to, ...options } of BUNDLES) {
  await build({
    absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
    entryPoints: [from],
    outfile: `../hazari_ai/_export/bundles/${to}`,
    bundle: true,
    charset: "utf8",
    // The engine's vector instructions need these browsers in any case.
    target: ["chrome91", "firefox89", "safari16.4"],
    // A linked node_modules must not put its real path into a bundle.
    preserveSymlinks: true,
    logLevel: "warning",
    ...options,
  });
}

for (const [from, to] of Object.entries(COPIES)) {
  await copyFile(
    new URL(from, import.meta.url),
    new URL(`../hazari_ai/_export/bundles/${to}`, import.meta.url),
  );
}
