// Models that the tests make up.
import { appendFileSync, statSync, truncateSync } from "node:fs";
import type { User } from "./user.ts";

function program(lines: string[]): string {
  return `{\n${lines.join("\n")}\n}\n`;
}

function input(name: string, type: string): string {
  return `(%0) = "pd_op.feed" () {col:0,name:${JSON.stringify(name)}} : () -> ${type}`;
}

function output(value: number, name: string, type: string): string {
  return `(%${value + 1}) = "pd_op.fetch" (%${value}) {col:0,name:${JSON.stringify(name)}} : (${type}) -> ${type}`;
}

/** The text of a program that applies `ops` one after another. */
export function chain(ops: string[], inputName = "x", outputName = "y"): string {
  const type = "tensor<-1x4xf32>";
  const body = ops.map(
    (op, i) => `(%${i + 1}) = ${JSON.stringify(op)} (%${i}) {} : (${type}) -> ${type}`,
  );
  return program([input(inputName, type), ...body, output(ops.length, outputName, type)]);
}

/** A loss with `pos_weight`, which Paddle 3 computes otherwise than Paddle 2. */
export function weightedLoss(): string {
  const type = "tensor<64xf32>";
  const op = '"pd_op.sigmoid_cross_entropy_with_logits" (%0, %0, %0)';
  return `pir exact 1 release 2.6\n${program([
    `(%0) = "pd_op.feed" () {col:(Int32)0,name:"x"} : () -> ${type}`,
    `(%1) = ${op} {ignore_index:(Int32)-100,normalize:false} : (${type}, ${type}, ${type}) -> ${type}`,
    `(%2) = "pd_op.fetch" (%1) {col:(Int32)0,name:"y"} : (${type}) -> ${type}`,
  ])}`;
}

const WIDTH = 1000;

/** Writes `large.pir`, whose weights are matrices of 4 MB. Zeros take no room on the disk. */
export function writeLarge(user: User, megabytes: number, elements: "random" | "zeros"): string[] {
  const row = `tensor<1x${WIDTH}xf32>`;
  const matrix = `tensor<${WIDTH}x${WIDTH}xf32>`;
  // No LoD, and then the description: float32, 1000, 1000.
  const header = Buffer.from([
    ...Array<number>(16).fill(0),
    8,
    0,
    0,
    0,
    8,
    5,
    16,
    232,
    7,
    16,
    232,
    7,
  ]);
  const layers = megabytes / 4;
  let seed = 1;
  const numbers = Float32Array.from({ length: WIDTH * WIDTH + layers }, () => {
    seed = (seed * 48271) % 2147483647;
    return (seed / 2147483647 - 0.5) * Math.sqrt(12 / WIDTH);
  });

  const weights = user.path("large.pdiparams");
  const lines = [input("x", row)];
  for (let i = 0; i < layers; ++i) {
    const name = `w${String(i).padStart(4, "0")}`;
    lines.push(
      `(%${2 * i + 1}) = "builtin.parameter" () {parameter_name:"${name}"} : () -> ${matrix}`,
      `(%${2 * i + 2}) = "pd_op.matmul" (%${2 * i}, %${2 * i + 1}) {transpose_x:false,transpose_y:false} : (${row}, ${matrix}) -> ${row}`,
    );
    appendFileSync(weights, header);
    if (elements === "random")
      appendFileSync(weights, Buffer.from(numbers.buffer, 4 * i, 4 * WIDTH * WIDTH));
    else truncateSync(weights, statSync(weights).size + 4 * WIDTH * WIDTH);
  }
  user.write("large.pir", program([...lines, output(2 * layers, "y", row)]));
  return ["large.pir", "large.pdiparams"];
}
