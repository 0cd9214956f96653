// Ties a piece of work to a component: it starts with its inputs, and is cancelled when they change.
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Job, Progress } from "../engine/job.ts";

type State<T> =
  | { is: "idle" }
  | { is: "running"; progress: Progress }
  | { is: "done"; value: T }
  | { is: "failed"; error: unknown }
  | { is: "cancelled" };

export type Task<T> = State<T> & { cancel: () => void; restart: () => void };

/** Without `work`, the task is idle. `inputs` must cover all that `work` depends on. */
export function useTask<T>(
  work: ((job: Job) => Promise<T>) | undefined,
  inputs: readonly unknown[],
): Task<T> {
  const [turn, setTurn] = useState(0);
  const controller = useMemo(() => new AbortController(), [...inputs, turn]);
  const [latest, setLatest] = useState<{ of: AbortController; state: State<T> }>();

  useEffect(() => {
    const { signal } = controller;
    const set = (state: State<T>): void => {
      if (!signal.aborted) setLatest({ of: controller, state });
    };
    // Forgetting the last result frees its files.
    setLatest(undefined);
    work?.({ signal, report: (progress) => set({ is: "running", progress }) }).then(
      (value) => set({ is: "done", value }),
      (error: unknown) => set({ is: "failed", error }),
    );
    return () => controller.abort();
  }, [controller]);

  const first: State<T> = work
    ? { is: "running", progress: { activity: "reading" } }
    : { is: "idle" };
  return {
    ...(latest?.of === controller ? latest.state : first),
    cancel: () => {
      controller.abort();
      setLatest({ of: controller, state: { is: "cancelled" } });
    },
    restart: () => setTurn(turn + 1),
  };
}

export function valueOf<T>(task: Task<T>): T | undefined {
  return task.is === "done" ? task.value : undefined;
}
