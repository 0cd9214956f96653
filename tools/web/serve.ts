// Serves build/web, or the folder that is named, to this machine alone. The port is PORT, or else the
// first free one from 8000.
import { join } from "node:path";
import { context } from "esbuild";

const { PORT } = process.env;
const server = await context({});
const { port } = await server.serve({
  servedir: process.argv[2] ?? join(import.meta.dirname, "../../build/web"),
  host: "127.0.0.1",
  ...(PORT ? { port: Number(PORT) } : {}),
});
console.log(`Serving the page at http://127.0.0.1:${port}/ until Ctrl-C.`);
