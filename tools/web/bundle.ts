// Writes the page to build/web, from src/ and the program in build/wasm.
import { copyFile, glob, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { build } from "esbuild";
import { EXAMPLES } from "./src/model/examples.ts";

const here = import.meta.dirname;
const root = join(here, "../..");
const wasm = join(root, "build/wasm");
const page = join(root, "build/web");

/** The licence of pirkit, and of each library whose code is in the page. */
async function licences(bundled: string[]): Promise<string> {
  const packages = bundled.flatMap(
    (path) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const folders = [
    root,
    join(wasm, "_deps/sources/*"),
    `${process.env.EMSCRIPTEN_ROOT ?? ""}/{.,system/lib/libc/musl,system/lib/libcxx}`,
    ...new Set(packages.map((path) => join(here, path))),
  ];
  const files = await Array.fromAsync(
    glob(folders.map((folder) => `${folder}/{LICENSE,COPYING,COPYRIGHT}*`)),
  );
  // The page has no test, and none of the few parts of Eigen that are under the GPL or LGPL.
  const texts = files
    .filter((file) => !/googletest|GPL$/.test(file))
    .sort()
    .map(async (file) => {
      const owner = dirname(file) === root ? "pirkit" : basename(dirname(file));
      return `==== ${owner}: ${basename(file)} ====\n\n${await readFile(file, "utf8")}`;
    });
  return (await Promise.all(texts)).join("\n\n");
}

await rm(page, { recursive: true, force: true });
await mkdir(join(page, "examples"), { recursive: true });

const { metafile } = await build({
  absWorkingDir: here,
  entryPoints: [
    { in: "src/main.tsx", out: "page" },
    { in: "src/styles/page.css", out: "page" },
    ...["command", "archive", "layout"].map((name) => ({
      in: `src/workers/${name}.ts`,
      out: name,
    })),
  ],
  alias: { "pirkit-runtime": join(wasm, "bin/pirkit.js") },
  outdir: page,
  bundle: true,
  minify: true,
  metafile: true,
  // The first of each with WebAssembly's exceptions and vectors, and all else that the page uses.
  target: ["chrome105", "firefox121", "safari16.4"],
});

await Promise.all([
  copyFile(join(wasm, "bin/pirkit.wasm"), join(page, "pirkit.wasm")),
  ...["index.html", "icon.svg"].map((name) => copyFile(join(here, "src", name), join(page, name))),
  ...Object.values(EXAMPLES)
    .flat()
    .map((name) => copyFile(join(root, "examples", name), join(page, "examples", name))),
  writeFile(join(page, "licences.txt"), await licences(Object.keys(metafile.inputs))),
]);
console.error(`The page is ${join(page, "index.html")}`);
