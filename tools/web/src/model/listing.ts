// A program's text, with the names that the model gives to the values of each line.
import type { Names } from "./reports.ts";

export interface Line {
  text: string;
  names: string;
}

export function listingOf(text: string, { names }: Names): Line[] {
  const namesOf = new Map<string | undefined, Set<string>>();
  for (const { value, name } of names)
    namesOf.set(value, (namesOf.get(value) ?? new Set<string>()).add(name));
  return text
    .trimEnd()
    .split("\n")
    .map((line) => {
      const results = /^\s*\(([%\d, ]+)\) =/.exec(line)?.[1]?.split(", ") ?? [];
      return {
        text: line,
        names: results.flatMap((value) => [...(namesOf.get(value) ?? [])]).join(", "),
      };
    });
}

/** Matches `query` as it is typed, in any case. A value such as %1 is not found in %12. */
export function patternOf(query: string): RegExp {
  const literal = query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`(${literal})${/^%\d+$/.test(query) ? "(?!\\d)" : ""}`, "i");
}

/** The numbers of the lines that match, from 0. */
export function linesMatching(lines: Line[], pattern: RegExp): number[] {
  return lines.flatMap(({ text, names }, i) =>
    pattern.test(text) || pattern.test(names) ? [i] : [],
  );
}
