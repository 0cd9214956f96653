// What a user has asked to be done to a model.
import type { Info, Port } from "./reports.ts";

export type Side = "input" | "output";

/** References to the values at which the model is to begin and to end. */
export type Cut = Readonly<Record<Side, readonly string[]>>;

export type Ports = Pick<Info, "inputs" | "outputs">;

export interface Choices {
  /** The id of a destination. Without one, the model keeps its format and release. */
  destination?: string | undefined;
  cut: Cut;
  /** New names, by `portKey`. */
  names: ReadonlyMap<string, string>;
  /** The sizes of inputs as they were typed, by the old names. An empty one is free. */
  sizes: ReadonlyMap<string, readonly string[]>;
  simplify: boolean;
  keepUnknown: boolean;
}

export const NO_CHOICES: Choices = {
  cut: { input: [], output: [] },
  names: new Map(),
  sizes: new Map(),
  simplify: false,
  keepUnknown: false,
};

export function isCut(cut: Cut): boolean {
  return cut.input.length + cut.output.length > 0;
}

/** Adds a point to the cut, or takes it out. */
export function toggled(cut: Cut, side: Side, reference: string): Cut {
  const others = cut[side].filter((other) => other !== reference);
  return { ...cut, [side]: others.length < cut[side].length ? others : [...others, reference] };
}

/** How `rename` refers to a port, even if an input and an output have one name. */
export function portKey(side: Side, port: Port): string {
  return `${side}:${port.name}`;
}

export function newName(choices: Choices, side: Side, port: Port): string {
  const typed = choices.names.get(portKey(side, port))?.trim() ?? "";
  return typed === "" ? port.name : typed;
}

export function declaredSizes(port: Port): string[] {
  return port.shape.map((size) => (size < 0 ? "" : String(size)));
}

/** A Chinese keyboard may type full-width digits, and people write a free size in several ways. */
export function plainSize(typed: string): string {
  const size = typed.normalize("NFKC").trim();
  return /^(-1|\?|any|none)$/i.test(size) ? "" : size;
}

export function isValidSize(typed: string): boolean {
  return /^\d{0,15}$/.test(plainSize(typed));
}

/** `rename` would take the sign for the one between the two names. */
export function isValidName(typed: string): boolean {
  return !typed.includes("=");
}

export function areValid(choices: Choices, ports: Ports): boolean {
  const isNamedWell = (side: Side, port: Port): boolean =>
    isValidName(choices.names.get(portKey(side, port)) ?? "");
  return (
    ports.inputs.every(
      (port) =>
        isNamedWell("input", port) && (choices.sizes.get(port.name) ?? []).every(isValidSize),
    ) && ports.outputs.every((port) => isNamedWell("output", port))
  );
}
