// From the files that a user gives to a model that is open, or to the reason why none is.
import type { Job } from "../engine/job.ts";
import type { Files } from "../engine/tasks.ts";
import {
  excessOf,
  findPrograms,
  sourceOf,
  unrecognisedSource,
  type Excess,
  type Source,
} from "./source.ts";
import { inspect, type Inspection } from "./work.ts";

export type Opening =
  | { is: "empty" }
  | { is: "several"; sources: Source[] }
  | { is: "too-large"; source: Source; excess: Excess }
  | ({ is: "open"; source: Source } & Inspection);

export async function openSource(source: Source, job: Job): Promise<Opening> {
  const excess = excessOf(source);
  if (excess) return { is: "too-large", source, excess };
  return { is: "open", source, ...(await inspect(source, job)) };
}

export async function openFiles(files: Files, job: Job): Promise<Opening> {
  if (files.size === 0) return { is: "empty" };
  const programs = await findPrograms(files);
  const sources = programs.map((program) => sourceOf(files, program, programs));
  if (sources.length > 1) return { is: "several", sources };
  return openSource(sources[0] ?? unrecognisedSource(files), job);
}
