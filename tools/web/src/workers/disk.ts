// The files that a command sees. Emscripten keeps the folders, and each file's bytes are a Blob, so
// the user's files are read only as far as needed, and no output lies in the program's memory.
import type { Node, Runtime, StreamOps } from "pirkit-runtime";
import type { Files } from "../engine/tasks.ts";

const ROOT = "/files";
// Each read of a Blob is a round trip to another process, so consecutive reads are served from one.
const READ_AHEAD = 4 << 20;
// New bytes are handed to the browser, which may put them on its disk, in pieces of this size.
const MOST_HELD = 16 << 20;
// A shorter write is cheaper to hold than to refer to.
const LEAST_SHARED = 4 << 10;

/** Consecutive bytes of a Blob. */
interface Extent {
  blob: Blob;
  start: number;
  end: number;
}

/** A file's bytes. It can grow only at its end, which is how pirkit writes a model. */
class Content {
  private pieces: Blob[];
  private held: Int8Array<ArrayBuffer>[] = [];
  private heldBytes = 0;
  private shared: Extent | undefined;

  constructor(blob = new Blob()) {
    this.pieces = [blob];
  }

  append(bytes: Int8Array): void {
    if (this.shared || this.heldBytes >= MOST_HELD) this.settle();
    this.held.push(bytes.slice());
    this.heldBytes += bytes.length;
  }

  /** Appends bytes of another file by reference. */
  share(extent: Extent): void {
    if (this.shared?.blob === extent.blob && this.shared.end === extent.start) {
      this.shared.end = extent.end;
      return;
    }
    this.settle();
    this.shared = { ...extent };
  }

  blob(): Blob {
    this.settle();
    const [first, second] = this.pieces;
    const whole = first && !second ? first : new Blob(this.pieces);
    this.pieces = [whole];
    return whole;
  }

  private settle(): void {
    if (this.held.length > 0) this.pieces.push(new Blob(this.held));
    if (this.shared) this.pieces.push(this.shared.blob.slice(this.shared.start, this.shared.end));
    this.held = [];
    this.heldBytes = 0;
    this.shared = undefined;
  }
}

function areEqual(a: Int8Array, b: Int8Array): boolean {
  if (a.length !== b.length) return false;
  // Every byte of the weights passes here, and four at a time is much quicker.
  const wordsOfA = new DataView(a.buffer, a.byteOffset);
  const wordsOfB = new DataView(b.buffer, b.byteOffset);
  let i = 0;
  for (; i + 4 <= a.length; i += 4) {
    if (wordsOfA.getInt32(i, true) !== wordsOfB.getInt32(i, true)) return false;
  }
  for (; i < a.length; ++i) if (a[i] !== b[i]) return false;
  return true;
}

export class Disk {
  private readonly runtime: Runtime;
  private readonly given: Files;
  private readonly root: Node;
  private readonly contents = new Map<Node, Content>();
  private readonly reader = new FileReaderSync();
  private window: (Extent & { bytes: Int8Array }) | undefined;
  private lastRead: (Extent & { bytes: Int8Array }) | undefined;

  /** Makes `files` the working folder. */
  constructor(runtime: Runtime, files: Files) {
    this.runtime = runtime;
    this.given = files;
    const { FS } = runtime;
    this.root = FS.mkdir(ROOT);
    FS.chdir(ROOT);
    // Every new file comes from here, whoever asks for it.
    const { mknod } = FS;
    FS.mknod = (path, mode, device) => {
      const node = mknod.call(FS, path, mode, device);
      if (FS.isFile(node.mode)) node.stream_ops = { ...node.stream_ops, ...this.operations };
      return node;
    };
    for (const [path, blob] of files) {
      FS.mkdirTree(`${ROOT}/${path.slice(0, path.lastIndexOf("/") + 1)}`);
      const node = FS.create(`${ROOT}/${path}`);
      node.usedBytes = blob.size;
      this.contents.set(node, new Content(blob));
    }
  }

  /** The files that were not there at the start. */
  written(): Files {
    const files = new Map<string, Blob>();
    const visit = (folder: Node, prefix: string): void => {
      for (const [name, node] of Object.entries(folder.contents)) {
        const path = prefix + name;
        if (this.runtime.FS.isDir(node.mode)) visit(node, `${path}/`);
        else if (!this.given.has(path)) files.set(path, this.contentOf(node).blob());
      }
    };
    visit(this.root, "");
    return files;
  }

  private readonly operations: StreamOps = {
    read: ({ node }, heap, offset, length, position) => {
      const bytes = this.read(node, position, length);
      heap.set(bytes, offset);
      return bytes.length;
    },
    write: ({ node }, heap, offset, length, position) => {
      if (position !== node.usedBytes) this.fail("ESPIPE");
      const bytes = heap.subarray(offset, offset + length);
      // Weights that pass through unchanged then take no memory at all.
      if (length >= LEAST_SHARED && this.lastRead && areEqual(bytes, this.lastRead.bytes)) {
        this.contentOf(node).share(this.lastRead);
      } else {
        this.contentOf(node).append(bytes);
      }
      node.usedBytes += length;
      return length;
    },
    mmap: ({ node }, length, position) => {
      const ptr = this.runtime.mmapAlloc(length) >>> 0;
      if (ptr === 0) this.fail("ENOMEM");
      for (let done = 0; done < length; done += READ_AHEAD) {
        const bytes = this.read(node, position + done, Math.min(READ_AHEAD, length - done));
        this.runtime.HEAP8.set(bytes, ptr + done);
      }
      return { ptr, allocated: true };
    },
  };

  private contentOf(node: Node): Content {
    const content = this.contents.get(node) ?? new Content();
    this.contents.set(node, content);
    return content;
  }

  private read(node: Node, start: number, length: number): Int8Array {
    const blob = this.contentOf(node).blob();
    const end = Math.min(start + length, blob.size);
    if (end <= start) return new Int8Array();
    if (this.window?.blob !== blob || start < this.window.start || end > this.window.end) {
      const isConsecutive = this.lastRead?.blob === blob && this.lastRead.end === start;
      const bytes = this.load(blob.slice(start, isConsecutive ? end + READ_AHEAD : end));
      this.window = { blob, start, end: start + bytes.length, bytes };
    }
    const bytes = this.window.bytes.subarray(start - this.window.start, end - this.window.start);
    this.lastRead = { blob, start, end, bytes };
    return bytes;
  }

  // The browser refuses a file that has been changed or removed since the user chose it.
  private load(blob: Blob): Int8Array {
    try {
      return new Int8Array(this.reader.readAsArrayBuffer(blob));
    } catch {
      return this.fail("EIO");
    }
  }

  private fail(code: keyof Runtime["ERRNO_CODES"]): never {
    throw new this.runtime.FS.ErrnoError(this.runtime.ERRNO_CODES[code]);
  }
}
