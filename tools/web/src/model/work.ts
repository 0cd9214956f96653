// The page's jobs, each as a series of commands.
import { inWorker, type Job } from "../engine/job.ts";
import { run, runForReport } from "../engine/pirkit.ts";
import type { Files } from "../engine/tasks.ts";
import type { Cut, Ports } from "./choices.ts";
import { CHECK_VALUE_MEMORY } from "./limits.ts";
import { asArgument } from "./paths.ts";
import { cutOptions, type Plan } from "./plan.ts";
import type { CheckReport, Graph, Info, Names } from "./reports.ts";
import { inputArguments, type Source } from "./source.ts";

/** A model that can be browsed. */
export type Subject = Pick<Source, "files" | "input">;

export interface Inspection {
  info: Info;
  /** What is wrong with the weights. */
  messages: string;
}

export async function inspect(source: Source, job: Job): Promise<Inspection> {
  const { stdout, stderr } = await runForReport(
    ["info", ...inputArguments(source)],
    source.files,
    "reading",
    job,
  );
  return { info: JSON.parse(stdout) as Info, messages: stderr };
}

export function lacksWeights(info: Info): boolean {
  return info.parameters.length > 0 && info.weights?.bytes === undefined;
}

/** The inputs and outputs that a cut leaves. It needs no weights, and so is quick. */
export async function portsOfCut(source: Source, info: Info, cut: Cut, job: Job): Promise<Ports> {
  const program = new Map([...source.files].filter(([path]) => path === source.program));
  const output = `${asArgument(source.program)}_cut/model.${info.format}`;
  const extract = [
    "extract",
    asArgument(source.program),
    ...cutOptions(cut, info),
    "--keep-unknown",
    "-o",
    output,
  ];
  const { written } = await run(extract, program, "cutting", job);
  return JSON.parse(
    (await run(["info", output, "--json"], written, "cutting", job)).stdout,
  ) as Info;
}

export interface Conversion {
  plan: Plan;
  result: Subject;
  archive: Blob;
  /** The notes and warnings of all steps. */
  messages: string;
  /** The original, the result, and what lies between. */
  allFiles: Files;
}

export async function convert(source: Source, plan: Plan, job: Job): Promise<Conversion> {
  let allFiles = source.files;
  let files: Files = new Map();
  let messages = "";
  for (const { activity, command } of plan.steps) {
    const { written, stderr } = await run(command, allFiles, activity, job);
    files = written;
    allFiles = new Map([...allFiles, ...written]);
    messages += stderr;
  }
  const archive = await inWorker("archive", files, "packing", job);
  return {
    plan,
    result: { files, input: asArgument(`${plan.folder}/`) },
    archive,
    messages,
    allFiles,
  };
}

export async function check({ plan, allFiles }: Conversion, job: Job): Promise<CheckReport> {
  let files = allFiles;
  for (const command of plan.beforeCheck) {
    files = new Map([...files, ...(await run(command, files, "checking", job)).written]);
  }
  const command = [...plan.check, "--max-memory", CHECK_VALUE_MEMORY];
  return JSON.parse((await runForReport(command, files, "checking", job)).stdout) as CheckReport;
}

async function read(
  { files, input }: Subject,
  command: string,
  options: string[],
  job: Job,
): Promise<string> {
  return (await run([command, input, "--keep-unknown", ...options], files, "reading", job)).stdout;
}

export async function readGraph(subject: Subject, job: Job): Promise<Graph> {
  return JSON.parse(await read(subject, "graph", ["--json"], job)) as Graph;
}

export async function readNames(subject: Subject, job: Job): Promise<Names> {
  return JSON.parse(await read(subject, "names", ["--json"], job)) as Names;
}

export function readText(subject: Subject, job: Job): Promise<string> {
  return read(subject, "print", [], job);
}
