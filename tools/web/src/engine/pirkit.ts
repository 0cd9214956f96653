// The command line, as the page calls it.
import { fetchOwn, inWorker, once, type Activity, type Job } from "./job.ts";
import type { CommandResult, Files } from "./tasks.ts";

/** The arguments of `pirkit`. */
export type Command = readonly string[];

/** A command that failed, or that the browser could not finish. */
export class CommandError extends Error {
  readonly command: Command;
  /** Whether the message is the browser's, and not pirkit's. */
  readonly isBrowsers: boolean;

  constructor(command: Command, message: string, isBrowsers = false) {
    super(message);
    this.command = command;
    this.isBrowsers = isBrowsers;
  }
}

// Compiling from bytes works on a host that serves the file under any media type.
export const loadProgram = once(async () =>
  WebAssembly.compile(await (await fetchOwn("pirkit.wasm")).arrayBuffer()),
);

/** Runs a command to its end, whatever its exit status. */
async function attempt(
  args: Command,
  files: Files,
  activity: Activity,
  job: Job,
): Promise<CommandResult> {
  try {
    job.report({ activity: "loading" });
    return await inWorker("command", { program: await loadProgram(), args, files }, activity, job);
  } catch (error) {
    throw new CommandError(args, error instanceof Error ? error.message : String(error), true);
  }
}

/** Runs a command, and throws its messages if it fails. */
export async function run(
  args: Command,
  files: Files,
  activity: Activity,
  job: Job,
): Promise<CommandResult> {
  const result = await attempt(args, files, activity, job);
  if (result.status !== 0) throw new CommandError(args, result.stderr);
  return result;
}

/** Runs a command with --json. One that fails may still report, as on two models that differ. */
export async function runForReport(
  args: Command,
  files: Files,
  activity: Activity,
  job: Job,
): Promise<CommandResult> {
  const result = await attempt([...args, "--json"], files, activity, job);
  if (result.stdout === "") throw new CommandError(args, result.stderr);
  return result;
}
