// The parts of Emscripten's runtime that the page uses. bundle.ts says where the module is.
declare module "pirkit-runtime" {
  export interface Node {
    mode: number;
    stream_ops: StreamOps;
    /** A folder's entries. */
    contents: Record<string, Node>;
    /** A file's size. */
    usedBytes: number;
  }

  export interface Stream {
    node: Node;
    stream_ops: StreamOps;
    /** Set for a terminal. */
    tty?: object | undefined;
  }

  type Transfer = (
    stream: Stream,
    heap: Int8Array,
    offset: number,
    length: number,
    position: number,
  ) => number;

  export interface StreamOps {
    read?: Transfer;
    write?: Transfer;
    mmap?: (
      stream: Stream,
      length: number,
      position: number,
    ) => { ptr: number; allocated: boolean };
  }

  export interface Runtime {
    callMain: (args: string[]) => number;
    HEAP8: Int8Array;
    /** Zeroed memory that `munmap` can free, or 0. */
    mmapAlloc: (size: number) => number;
    ERRNO_CODES: Record<"EIO" | "ENOMEM" | "ESPIPE", number>;
    FS: {
      ErrnoError: new (code: number) => Error;
      chdir: (path: string) => void;
      create: (path: string) => Node;
      getStream: (descriptor: number) => Stream;
      isDir: (mode: number) => boolean;
      isFile: (mode: number) => boolean;
      mkdir: (path: string) => Node;
      mkdirTree: (path: string) => void;
      mknod: (path: string, mode: number, device: number) => Node;
    };
  }

  export default function createRuntime(options: {
    instantiateWasm: (
      imports: WebAssembly.Imports,
      done: (instance: WebAssembly.Instance) => void,
    ) => void;
  }): Promise<Runtime>;
}
