// Paths as `Files` has them.

/** With its last "/", and empty at the top. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function withoutExtension(path: string): string {
  return folderOf(path) + nameOf(path).replace(/(?<=.)\.[^.]*$/s, "");
}

/** The path as an argument, which must not pass for an option. */
export function asArgument(path: string): string {
  return path === "" || path.startsWith("-") ? `./${path}` : path;
}
