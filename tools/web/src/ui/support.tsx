// What `info` says of one destination.
import type { VNode } from "preact";
import type { Support } from "../model/reports.ts";
import { useWords } from "../text/language.ts";
import { Icon } from "./icon.tsx";

const LOOKS = { "as-is": "good", "after-conversion": "change", no: "bad" } as const;
const MOST_UNFOLDED = 3;

export function Verdict({ runs }: Pick<Support, "runs">): VNode {
  return (
    <span class={`verdict ${LOOKS[runs]}`}>
      <Icon name={LOOKS[runs]} />
      {useWords().runs[runs]}
    </span>
  );
}

export function Reasons({
  support: { reasons, warnings = [] },
}: {
  support: Support;
}): VNode | null {
  const words = useWords().overview;
  // Warnings come first, since they are what a conversion does not cure.
  const items = [
    ...warnings.map((warning) => (
      <li key={warning} class="is-warning">
        warning: {warning}
      </li>
    )),
    ...reasons.map((reason) => <li key={reason}>{reason}</li>),
  ];
  if (items.length === 0) return null;
  const folded = items.length > MOST_UNFOLDED ? items.splice(MOST_UNFOLDED - 1) : [];
  return (
    <div class="reasons">
      <ul lang="en">{items}</ul>
      {folded.length > 0 && (
        <details>
          <summary>{words.why(folded.length)}</summary>
          <ul lang="en">{folded}</ul>
        </details>
      )}
    </div>
  );
}
