// Turns a user's choices into the commands that the page both shows and runs.
import type { Activity } from "../engine/job.ts";
import type { Command } from "../engine/pirkit.ts";
import {
  declaredSizes,
  isCut,
  newName,
  plainSize,
  portKey,
  type Choices,
  type Cut,
  type Ports,
  type Side,
} from "./choices.ts";
import { destinationsOf } from "./destinations.ts";
import { asArgument, nameOf, withoutExtension } from "./paths.ts";
import type { Format, Info } from "./reports.ts";
import { inputArguments, titleOf, type Source } from "./source.ts";

export interface Step {
  activity: Activity;
  command: Command;
}

export interface Plan {
  steps: Step[];
  /** The folder that the last step fills, without a "/". */
  folder: string;
  /** What the check needs to have been run, after the steps. */
  beforeCheck: Command[];
  check: Command;
  /** Whether the check compares with a cut of the original. */
  isCut: boolean;
}

function outputOf(
  source: Source,
  suffix: string,
  format: Format,
): { folder: string; program: string } {
  const folder = `${titleOf(source)}_${suffix}`;
  const stem = nameOf(withoutExtension(source.program)).replace(/^__model__$/, "model");
  return { folder, program: asArgument(`${folder}/${stem}.${format}`) };
}

/** A cut that names no outputs keeps the model's own. */
export function cutOptions(cut: Cut, info: Info): string[] {
  const outputs =
    cut.output.length > 0 ? cut.output : info.outputs.map((port) => portKey("output", port));
  return [
    ...(cut.input.length > 0 ? ["--inputs", cut.input.join(",")] : []),
    "--outputs",
    outputs.join(","),
  ];
}

function renamings(choices: Choices, ports: Ports): { key: string; name: string }[] {
  const of = (side: Side, list: Ports["inputs"]): { key: string; name: string }[] =>
    list
      .filter((port) => newName(choices, side, port) !== port.name)
      .map((port) => ({ key: portKey(side, port), name: newName(choices, side, port) }));
  const all = [...of("input", ports.inputs), ...of("output", ports.outputs)];
  // Several outputs may have one name.
  return [...new Map(all.map((renaming) => [renaming.key, renaming])).values()];
}

function shapeOptions(choices: Choices, ports: Ports): string[] {
  return ports.inputs.flatMap((port) => {
    const declared = declaredSizes(port);
    const sizes = choices.sizes.get(port.name)?.map(plainSize) ?? declared;
    if (sizes.join() === declared.join()) return [];
    const words = sizes.map((size, i) => size || (declared[i] === "" ? "-1" : "any"));
    return ["--input-shape", `${newName(choices, "input", port)}=${words.join(",")}`];
  });
}

/** `ports` are those that the model has after the cut. */
export function planOf(source: Source, info: Info, choices: Choices, ports: Ports): Plan {
  const common = choices.keepUnknown ? ["--keep-unknown"] : [];
  let model: Pick<Source, "input" | "params"> = source;
  // Each step reads the folder of the one before, so that the files beside the model go along.
  const step = (
    activity: Activity,
    name: string,
    suffix: string,
    format: Format,
    options: string[],
  ): Step => {
    const { folder, program } = outputOf(source, suffix, format);
    const command = [name, ...inputArguments(model), ...options, ...common, "-o", program];
    model = { input: asArgument(`${folder}/`) };
    return { activity, command };
  };

  const steps: Step[] = [];
  if (isCut(choices.cut))
    steps.push(step("cutting", "extract", "cut", info.format, cutOptions(choices.cut, info)));
  const renamed = renamings(choices, ports);
  if (renamed.length > 0) {
    const pairs = renamed.map(({ key, name }) => `${key}=${name}`);
    steps.push(step("renaming", "rename", "renamed", info.format, pairs));
  }
  const edited = model;

  const destination = destinationsOf(info).find(({ id }) => id === choices.destination);
  const suffix = destination?.id ?? "edited";
  const format = destination?.format ?? info.format;
  const options = [...(destination?.options ?? []), ...shapeOptions(choices, ports)];
  steps.push(
    choices.simplify
      ? step("simplifying", "simplify", suffix, format, options)
      : step("converting", "convert", suffix, format, options),
  );
  const result = model.input;

  // A check pairs ports by name, and gives its --params to both models. Where that would compare
  // the wrong things, the original is taken as it is after the edits, with its weights beside it.
  const oldNames = new Set([...ports.inputs, ...ports.outputs].map(({ name }) => name));
  const needsEdits = isCut(choices.cut) || renamed.some(({ name }) => oldNames.has(name));
  model = needsEdits ? edited : source;
  const beforeCheck =
    model.params === undefined
      ? []
      : [step("checking", "convert", "original", info.format, []).command];
  const check = ["check", model.input, result, ...common];

  return {
    steps,
    folder: outputOf(source, suffix, format).folder,
    beforeCheck,
    check,
    isCut: isCut(choices.cut),
  };
}

/** What to run on a model that the page does not take. */
export function commandsInstead(source: Source): Command[] {
  const { folder } = outputOf(source, "converted", "json");
  return [
    ["info", ...inputArguments(source)],
    ["convert", ...inputArguments(source), "-o", asArgument(`${folder}/`)],
  ];
}
