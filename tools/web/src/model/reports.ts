// What pirkit prints with --json, as far as the page reads it.

export interface Port {
  name: string;
  type: string;
  dtype: string;
  /** -1 is a free size. */
  shape: number[];
}

export interface Support {
  runs: "as-is" | "after-conversion" | "no";
  reasons: string[];
  warnings?: string[];
}

export type Format = "pdmodel" | "json" | "pir";

export interface Info {
  format: Format;
  release?: string;
  inputs: Port[];
  outputs: Port[];
  parameters: { shape: number[] }[];
  weights?: { file: string; bytes?: number; error?: string };
  ops: Record<string, number>;
  releases: (Support & { release: string })[];
  runtimes: (Support & { name: string; title: string; version: string; format: Format })[];
}

export type Agreement = "same" | "rounding" | "random" | "different";

export interface CheckReport {
  agreement: Agreement;
  outputs: {
    names: [string, string];
    agreement: Agreement;
    types: [string, string];
    largest_error?: number | null;
  }[];
  parting: { ops: { file: string; op: string; value: string }[]; causes: string[] } | null;
  notes: string[];
}

export interface Names {
  names: { name: string; role: string; value?: string }[];
}

export interface GraphValue {
  /** What `extract` takes for it. Empty if nothing does. */
  reference: string;
  /** Its name, if that cannot serve as the reference. */
  name?: string;
  type: string;
}

export interface GraphNode {
  kind: "op" | "input" | "output" | "argument";
  title: string;
  values: GraphValue[];
  constants: (GraphValue & { operand: string; elements?: string })[];
  region?: number;
}

export interface GraphEdge {
  from: number;
  to: number;
  /** Which value of `from` it carries. An edge without one joins an op to its regions. */
  value?: number;
  operand?: string;
}

export interface Graph {
  nodes: GraphNode[];
  edges: GraphEdge[];
  regions: { title: string; parent?: number }[];
}
