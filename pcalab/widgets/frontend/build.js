// Bundle each host into ../static/. With --check, fail if a bundle is out of date.

import { existsSync, readFileSync } from "node:fs";
import { buildSync } from "esbuild";

// anywidget imports a module. A page that is opened from file:// can load only a classic script.
const FORMATS = /** @type {const} */ ({ jupyter: "esm", book: "iife" });

const isCheck = process.argv.includes("--check");
const outputFiles = Object.entries(FORMATS).flatMap(
  ([host, format]) =>
    buildSync({
      absWorkingDir: import.meta.dirname,
      entryPoints: [`hosts/${host}.js`, `hosts/${host}.css`],
      outdir: "../static",
      bundle: true,
      format,
      minify: true, // every widget in a saved notebook holds a copy
      write: !isCheck,
    }).outputFiles ?? [],
);
for (const { path, text } of outputFiles) {
  if (!existsSync(path) || readFileSync(path, "utf8") !== text) {
    console.error(`${path} is out of date. Run: npm run build`);
    process.exitCode = 1;
  }
}
