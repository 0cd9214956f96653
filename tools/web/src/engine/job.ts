// Runs work off the page's thread. Each task gets a worker of its own, so ending that worker
// cancels the task at any point, and gives all its memory back.
import type { Reply, Tasks } from "./tasks.ts";

export type Activity =
  | "loading"
  | "reading"
  | "cutting"
  | "renaming"
  | "converting"
  | "simplifying"
  | "packing"
  | "checking"
  | "drawing";

export interface Progress {
  activity: Activity;
  /** From 0 to 1, if it is known. */
  fraction?: number;
}

export interface Job {
  signal: AbortSignal;
  report: (progress: Progress) => void;
}

/** One of the page's own files. */
export async function fetchOwn(path: string): Promise<Blob> {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path}: HTTP ${response.status}`);
  return response.blob();
}

/** Shares the result of `load` among all calls. A failure is forgotten, so a later call retries. */
export function once<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () =>
    (loading ??= load().catch((error: unknown) => {
      loading = undefined;
      throw error;
    }));
}

// Only a worker that starts from a blob is bound by the page's Content-Security-Policy.
function script(name: keyof Tasks): () => Promise<string> {
  return once(async () =>
    URL.createObjectURL(new Blob([await fetchOwn(`${name}.js`)], { type: "text/javascript" })),
  );
}

const scripts = {
  command: script("command"),
  archive: script("archive"),
  layout: script("layout"),
};

export async function inWorker<Name extends keyof Tasks>(
  name: Name,
  request: Tasks[Name]["request"],
  activity: Activity,
  { signal, report }: Job,
): Promise<Tasks[Name]["result"]> {
  report({ activity });
  const url = await scripts[name]();
  signal.throwIfAborted();
  const worker = new Worker(url);
  try {
    return await new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(new Error("cancelled")));
      worker.onerror = (event) => reject(new Error(event.message));
      worker.onmessage = ({ data }: MessageEvent<Reply<Tasks[Name]["result"]>>) => {
        if ("fraction" in data) report({ activity, fraction: data.fraction });
        else if ("result" in data) resolve(data.result);
        else reject(new Error(data.failure));
      };
      worker.postMessage(request);
    });
  } finally {
    worker.terminate();
  }
}
