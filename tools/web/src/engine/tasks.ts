// What the page asks of its workers, and what they answer.

/** Files by their paths, which are relative and use "/". */
export type Files = ReadonlyMap<string, Blob>;

export interface CommandRequest {
  program: WebAssembly.Module;
  /** The command line, without "pirkit". */
  args: readonly string[];
  files: Files;
}

export interface CommandResult {
  status: number;
  stdout: string;
  stderr: string;
  /** The files that the command made. */
  written: Files;
}

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Box = Point & Size;

export interface LayoutRequest {
  nodes: (Size & { id: number; region: number | undefined })[];
  regions: { id: number; parent: number | undefined }[];
  edges: { from: number; to: number }[];
}

export interface Layout extends Size {
  nodes: Map<number, Box>;
  regions: Map<number, Box>;
  edges: { from: number; to: number; points: Point[] }[];
}

/** Each key is a script of workers/. */
export interface Tasks {
  command: { request: CommandRequest; result: CommandResult };
  archive: { request: Files; result: Blob };
  layout: { request: LayoutRequest; result: Layout };
}

export type Reply<Result> = { fraction: number } | { result: Result } | { failure: string };
