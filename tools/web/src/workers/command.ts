// Runs pirkit's own `main`, so that the page writes the bytes and the messages of the command line.
import createRuntime, { type Stream } from "pirkit-runtime";
import { answer } from "./answer.ts";
import { Disk } from "./disk.ts";

// On a terminal, pirkit shows its progress in a line that it keeps overwriting.
// eslint-disable-next-line no-control-regex
const PROGRESS_LINE = /\r(?:[^\r\n]*\((\d+)%\))?\x1b\[K/g;

function listen(stream: Stream, onText: (text: string) => void): void {
  const decoder = new TextDecoder();
  stream.stream_ops = {
    write: (_stream, heap, offset, length) => {
      onText(decoder.decode(heap.slice(offset, offset + length), { stream: true }));
      return length;
    },
  };
}

answer<"command">(async ({ program, args, files }, onProgress) => {
  const runtime = await createRuntime({
    instantiateWasm: (imports, done) => done(new WebAssembly.Instance(program, imports)),
  });
  const disk = new Disk(runtime, files);
  let stdout = "";
  let stderr = "";
  runtime.FS.getStream(1).tty = undefined;
  listen(runtime.FS.getStream(1), (text) => (stdout += text));
  listen(runtime.FS.getStream(2), (text) => {
    stderr += text.replace(PROGRESS_LINE, (_line, percent?: string) => {
      if (percent !== undefined) onProgress(Number(percent) / 100);
      return "";
    });
  });
  const status = runtime.callMain([...args]);
  return { status, stdout, stderr, written: disk.written() };
});
