// Writes the bundles that the Python package ships. They are committed, so that installing it
// needs no Node, and the same source always gives the same bytes.
import { copyFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const BUNDLES = [
  { from: "engine/index.ts", to: "engine.js", format: "esm", external: ["./packed.js"] },
];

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

await copyFile(
  new URL("engine/types.ts", import.meta.url),
  new URL("../hazari_ai/_export/bundles/types.d.ts", import.meta.url),
);
