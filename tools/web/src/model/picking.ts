// Gets files from a drop or a file dialog.
import type { Files } from "../engine/tasks.ts";

export function pickedFiles(list: Iterable<File>): Files {
  return new Map([...list].map((file) => [file.webkitRelativePath || file.name, file]));
}

async function addEntry(entry: FileSystemEntry, files: Map<string, Blob>): Promise<void> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    files.set(entry.fullPath.slice(1), file);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // A folder is listed in batches, the last of which is empty.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return;
    const visible = batch.filter(({ name }) => !name.startsWith("."));
    await Promise.all(visible.map((child) => addEntry(child, files)));
  }
}

/** Must be called during the event, after which the browser empties `transfer`. */
export async function droppedFiles(transfer: DataTransfer): Promise<Files> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return pickedFiles(transfer.files);
  const files = new Map<string, Blob>();
  await Promise.all(entries.map((entry) => addEntry(entry, files)));
  return files;
}
