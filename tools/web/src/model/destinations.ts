// Where a model can be made to run. The list is the one that `info` reports.
import type { Format, Info, Support } from "./reports.ts";

export interface Destination extends Support {
  /** Such as "paddle3.0" or "openvino". It goes into the result's name. */
  id: string;
  kind: "release" | "runtime";
  title: string;
  /** The version of a runtime that the verdict is for. */
  version?: string;
  format: Format;
  /** What `convert` needs beside the format. */
  options: string[];
}

export function destinationsOf(info: Info): Destination[] {
  const releases = info.releases.map(({ release, ...support }): Destination => {
    const hasJson = parseInt(release) >= 3;
    return {
      ...support,
      id: `paddle${release}`,
      kind: "release",
      title: `Paddle ${release}`,
      format: hasJson ? "json" : "pdmodel",
      options: hasJson ? ["--target", release] : [],
    };
  });
  const runtimes = info.runtimes.map(({ name, ...support }): Destination => ({
    ...support,
    id: name,
    kind: "runtime",
    options: ["--for", name],
  }));
  return [...releases.reverse(), ...runtimes];
}
