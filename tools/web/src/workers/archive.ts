// Packs files as a zip archive. They are stored, since weights hardly compress.
import { makeZip, predictLength } from "client-zip";
import { answer } from "./answer.ts";

answer<"archive">((files, onProgress) => {
  const entries = [...files].map(([name, input]) => ({ name, input, size: input.size }));
  const total = Number(predictLength(entries.map(({ name, size }) => ({ name, size }))));
  let done = 0;
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      const percentBefore = Math.floor((100 * done) / total);
      done += chunk.length;
      if (Math.floor((100 * done) / total) > percentBefore) onProgress(done / total);
      controller.enqueue(chunk);
    },
  });
  const headers = { "Content-Type": "application/zip" };
  return new Response(makeZip(entries).pipeThrough(meter), { headers }).blob();
});
