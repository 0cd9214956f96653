// Finds the model among the files that a user has given, and how a command names it.
import type { Files } from "../engine/tasks.ts";
import { MOST_MODEL_BYTES, MOST_PROGRAM_BYTES } from "./limits.ts";
import { asArgument, folderOf, nameOf, withoutExtension } from "./paths.ts";

export interface Source {
  /** Only those that a command may read. */
  files: Files;
  /** The program's path, or a folder's if none was recognised. */
  program: string;
  /** What a command gets as its input: the program, or its folder with the files beside it. */
  input: string;
  /** The weights, if pirkit would not find them by their name. */
  params?: string | undefined;
}

// These may have a file for each parameter.
const OLD_PROGRAMS = ["__model__", "__model__.json", "model"];

function hasProgramName(path: string): boolean {
  return /\.(pdmodel|json|pir)$/i.test(path) || OLD_PROGRAMS.includes(nameOf(path));
}

function isWeights(path: string): boolean {
  return /\.pdiparams$/i.test(path);
}

function isWeightsOf(program: string, path: string): boolean {
  return isWeights(path) && withoutExtension(path) === withoutExtension(program);
}

function filter(files: Files, isKept: (path: string) => boolean): Files {
  return new Map([...files].filter(([path]) => isKept(path)));
}

// Other JSON files, such as a config.json, often lie beside a model.
async function isProgram(path: string, blob: Blob, files: Files): Promise<boolean> {
  if (!/\.json$/i.test(path)) return hasProgramName(path);
  if (files.has(`${withoutExtension(path)}.pdiparams`)) return true;
  const ends = new Blob([blob.slice(0, 4096), blob.slice(-4096)]);
  return (await ends.text().catch(() => "")).includes('"base_code"');
}

/** The paths of the files that look like programs. pirkit has the last word on their content. */
export async function findPrograms(files: Files): Promise<string[]> {
  const programs = [];
  for (const [path, blob] of files) {
    if (!nameOf(path).startsWith(".") && (await isProgram(path, blob, files))) programs.push(path);
  }
  return programs.sort();
}

/** `program` is one of `programs`, which are those of `files`. */
export function sourceOf(files: Files, program: string, programs: readonly string[]): Source {
  const folder = folderOf(program);
  const isAlone = programs.every((other) => other === program || folderOf(other) !== folder);
  const own = filter(files, (path) => {
    if (OLD_PROGRAMS.includes(nameOf(program))) return path.startsWith(folder);
    if (isAlone) return folderOf(path) === folder;
    return path === program || isWeightsOf(program, path.replace(/\.info$/, ""));
  });
  const others = [...own.keys()].filter((path) => path !== program);
  const hasCompanions = others.some((path) => !/\.pdiparams(\.info)?$/i.test(path));
  const [weights, moreWeights] = others.filter(isWeights);
  return {
    files: own,
    program,
    input: asArgument(isAlone && (folder !== "" || hasCompanions) ? folder : program),
    params: weights && !moreWeights && !isWeightsOf(program, weights) ? weights : undefined,
  };
}

/** For files of which none looks like a program. pirkit reads a single one, or says what they are. */
export function unrecognisedSource(files: Files): Source {
  const [first = "", second] = files.keys();
  const top = first.slice(0, first.indexOf("/") + 1);
  const isOneFolder = [...files.keys()].every((path) => path.startsWith(top));
  const program = second === undefined && top === "" ? first : isOneFolder ? top : "";
  return { files, program, input: asArgument(program) };
}

/** Puts weights beside the program, in place of any that it had. */
export function withWeights(source: Source, added: Files): Source {
  const { program, params } = source;
  const files = new Map(
    filter(source.files, (path) => path !== params && !isWeightsOf(program, path)),
  );
  const paths = [...added].map(([path, blob]) => {
    const beside = folderOf(program) + nameOf(path);
    files.set(beside, blob);
    return beside;
  });
  const weights = paths.length === 1 ? paths[0] : paths.find(isWeights);
  return {
    ...source,
    files,
    params: weights && !isWeightsOf(program, weights) ? weights : undefined,
  };
}

/** The arguments that name a model's program and its weights. */
export function inputArguments({ input, params }: Pick<Source, "input" | "params">): string[] {
  return params === undefined ? [input] : [input, "--params", asArgument(params)];
}

/** What a user calls the model: its folder's name, or else its program's. */
export function titleOf({ program }: Source): string {
  return nameOf(folderOf(program).slice(0, -1)) || withoutExtension(program) || "model";
}

export function totalBytes(files: Files): number {
  return [...files.values()].reduce((sum, blob) => sum + blob.size, 0);
}

export interface Excess {
  of: "model" | "program";
  bytes: number;
  limit: number;
}

/** The limit that a model is past, judged by sizes alone. */
export function excessOf({ files, program }: Source): Excess | undefined {
  const sizes: Excess[] = [
    { of: "model", bytes: totalBytes(files), limit: MOST_MODEL_BYTES },
    // Weights or an archive in a program's place get pirkit's explanation, which reads little of them.
    {
      of: "program",
      bytes: hasProgramName(program) ? (files.get(program)?.size ?? 0) : 0,
      limit: MOST_PROGRAM_BYTES,
    },
  ];
  return sizes.find(({ bytes, limit }) => bytes > limit);
}
