// Writes the bundles that the Python package ships. They are committed, so that installing it
// needs no Node, and the same source always gives the same bytes.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const BUNDLES = [];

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
