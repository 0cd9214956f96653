import { fetchOwn } from "../engine/job.ts";
import type { Files } from "../engine/tasks.ts";

/** The files of each example, in the project's examples/. */
export const EXAMPLES = {
  classifier: ["classifier.json", "classifier.pdiparams"],
  convnet: ["convnet.pdmodel", "convnet.pdiparams"],
  loop: ["loop.pdmodel"],
} as const;

export type Example = keyof typeof EXAMPLES;

export async function exampleFiles(example: Example): Promise<Files> {
  const load = async (name: string): Promise<[string, Blob]> => [
    name,
    await fetchOwn(`examples/${name}`),
  ];
  return new Map(await Promise.all(EXAMPLES[example].map(load)));
}
