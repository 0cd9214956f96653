import type { Reply, Tasks } from "../engine/tasks.ts";

type Handler<Name extends keyof Tasks> = (
  request: Tasks[Name]["request"],
  onProgress: (fraction: number) => void,
) => Promise<Tasks[Name]["result"]> | Tasks[Name]["result"];

/** Makes this worker answer the page's request with `handler`. */
export function answer<Name extends keyof Tasks>(handler: Handler<Name>): void {
  const reply = (message: Reply<Tasks[Name]["result"]>): void => postMessage(message);
  self.onmessage = async ({ data }: MessageEvent<Tasks[Name]["request"]>) => {
    try {
      reply({ result: await handler(data, (fraction) => reply({ fraction })) });
    } catch (error) {
      reply({ failure: error instanceof Error ? error.message : String(error) });
    }
  };
}
