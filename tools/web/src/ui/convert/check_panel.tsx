// Runs a result beside its original, and says how they compare, or why that is not known.
import type { VNode } from "preact";
import { MOST_CHECKED_BYTES } from "../../model/limits.ts";
import type { CheckReport } from "../../model/reports.ts";
import { totalBytes } from "../../model/source.ts";
import { check, type Conversion, type Subject } from "../../model/work.ts";
import { sizeText, useWords } from "../../text/language.ts";
import { Commands, Failure, Messages, Notice, Working } from "../feedback.tsx";
import { useTask } from "../task.ts";

const TONES = { same: "good", rounding: "good", random: "warning", different: "bad" } as const;

function Report({ report, method }: { report: CheckReport; method: string }): VNode {
  const words = useWords().check;
  const { agreement, outputs, parting, notes } = report;
  const gapOf = ({ types, largest_error: error }: CheckReport["outputs"][number]): string => {
    if (types[0] !== types[1]) return types.join(" ≠ ");
    return error === 0 ? words.equal : words.error(String(Number((error ?? NaN).toPrecision(3))));
  };
  return (
    <Notice tone={TONES[agreement]} title={words.agreements[agreement]}>
      <ul class="pairs">
        {outputs.map((output, i) => (
          <li key={i}>
            <span class="name">{output.names[1]}</span> <span class="type">{gapOf(output)}</span>
          </li>
        ))}
      </ul>
      {parting && (
        <>
          <p>{words.parting}</p>
          <Messages
            text={[
              ...parting.ops.map(
                ({ file, value, op }) => `${file}: ${value && `${value} = `}${op}`,
              ),
              ...parting.causes,
            ].join("\n")}
          />
        </>
      )}
      {notes.length > 0 && <Messages text={notes.map((note) => `note: ${note}`).join("\n")} />}
      <p class="small">{method}</p>
    </Notice>
  );
}

interface CheckPanelProps {
  conversion: Conversion;
  original: Subject;
  /** Whether both models run on seeded weights, for lack of their own. */
  isSeeded: boolean;
}

export function CheckPanel({ conversion, original, isSeeded }: CheckPanelProps): VNode {
  const words = useWords().check;
  const { plan, result } = conversion;
  const largest = Math.max(totalBytes(result.files), plan.isCut ? 0 : totalBytes(original.files));
  const task = useTask(
    largest <= MOST_CHECKED_BYTES ? (job) => check(conversion, job) : undefined,
    [conversion],
  );
  const method = [words.method, plan.isCut && words.ofCut, isSeeded && words.seeded]
    .filter(Boolean)
    .join(" ");
  return (
    <>
      <h3 class="label">{words.heading}</h3>
      {task.is === "running" && <Working progress={task.progress} onCancel={task.cancel} />}
      {task.is === "done" && <Report report={task.value} method={method} />}
      {task.is === "failed" && <Failure title={words.notChecked} error={task.error} />}
      {task.is === "idle" && (
        <Notice tone="warning" title={words.notChecked}>
          <p>{words.tooLarge(sizeText(MOST_CHECKED_BYTES))}</p>
          <Commands commands={[...plan.beforeCheck, plan.check]} />
        </Notice>
      )}
      {task.is === "cancelled" && (
        <Notice tone="warning" title={words.notChecked}>
          <button type="button" class="button" onClick={task.restart}>
            {words.start}
          </button>
        </Notice>
      )}
    </>
  );
}
