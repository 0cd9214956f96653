// Writes a command so that a shell passes on exactly its arguments.
import type { Command } from "../engine/pirkit.ts";

export type Shell = "posix" | "powershell";

const PLAIN = /^[\p{L}\p{N}_./:=+,%-]+$/u;

function quoted(word: string, shell: Shell): string {
  if (shell === "posix") return PLAIN.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  // PowerShell splits a word such as -x.y, makes a list of a,b, and takes curly quotes for quotes.
  const isPlain = PLAIN.test(word) && !/,|^-.*[.:]/.test(word);
  return isPlain ? word : `'${word.replace(/['‘-‛]/g, "$&$&")}'`;
}

export function shellWords(command: Command, shell: Shell): string[] {
  return ["pirkit", ...command.map((word) => quoted(word, shell))];
}
