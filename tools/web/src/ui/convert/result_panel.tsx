// Runs a plan, and offers what it made.
import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { nameOf } from "../../model/paths.ts";
import type { Plan } from "../../model/plan.ts";
import type { Info } from "../../model/reports.ts";
import type { Source } from "../../model/source.ts";
import { convert, lacksWeights, type Conversion, type Subject } from "../../model/work.ts";
import { sizeText, useWords } from "../../text/language.ts";
import { useInheritedFocus } from "../controls.tsx";
import { Commands, Failure, Messages, Notice, splitMessages, Working } from "../feedback.tsx";
import { Icon } from "../icon.tsx";
import { useTask, valueOf } from "../task.ts";
import { CheckPanel } from "./check_panel.tsx";

const MOST_UNFOLDED = 3;

interface ResultPanelProps {
  source: Source;
  info: Info;
  /** None while the form is not valid. */
  plan: Plan | undefined;
  /** Why there is no plan. */
  obstacle: string;
  onResult: (result: Subject | undefined) => void;
}

function Download({
  conversion: { archive, plan, result, messages },
}: {
  conversion: Conversion;
}): VNode {
  const words = useWords().convert;
  const link = useInheritedFocus<HTMLAnchorElement>();
  const url = useMemo(() => URL.createObjectURL(archive), [archive]);
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  const name = `${plan.folder}.zip`;
  const notes = splitMessages(messages);
  const warnings = notes.filter(({ isWarning }) => isWarning).length;
  return (
    <>
      <Notice
        tone={warnings > 0 ? "warning" : "good"}
        title={warnings > 0 ? words.warned(warnings) : words.done}
      >
        <ul class="pairs">
          {[...result.files].map(([path, blob]) => (
            <li key={path}>
              <span class="name">{nameOf(path)}</span>{" "}
              <span class="type">{sizeText(blob.size)}</span>
            </li>
          ))}
        </ul>
      </Notice>
      <a ref={link} class="button primary wide" href={url} download={name}>
        <Icon name="download" />
        {words.download(name)}
      </a>
      {messages !== "" && (
        <details open={warnings > 0 || notes.length <= MOST_UNFOLDED}>
          <summary>{words.notes}</summary>
          <Messages text={messages} />
        </details>
      )}
    </>
  );
}

export function ResultPanel({ source, info, plan, obstacle, onResult }: ResultPanelProps): VNode {
  const words = useWords();
  const [isStarted, setStarted] = useState(false);
  const task = useTask(isStarted && plan ? (job) => convert(source, plan, job) : undefined, [
    isStarted,
  ]);
  const conversion = valueOf(task);
  useEffect(() => {
    onResult(conversion?.result);
  }, [conversion]);
  return (
    <section class="card result">
      <h2>{words.convert.result}</h2>
      {plan && (
        <>
          <Commands commands={plan.steps.map(({ command }) => command)} />
          <p class="small">{words.convert.commandAbout}</p>
        </>
      )}
      {!plan && <p class="small">{obstacle}</p>}
      {task.is === "running" && <Working progress={task.progress} onCancel={task.cancel} />}
      {task.is === "failed" && <Failure title={words.convert.failed} error={task.error} />}
      {task.is === "cancelled" && <p role="status">{words.cancelled}</p>}
      {task.is !== "running" && !conversion && (
        <button
          type="button"
          class="button primary wide"
          disabled={!plan}
          onClick={isStarted ? task.restart : () => setStarted(true)}
        >
          {words.convert.start}
        </button>
      )}
      {conversion && (
        <>
          <Download conversion={conversion} />
          <CheckPanel conversion={conversion} original={source} isSeeded={lacksWeights(info)} />
        </>
      )}
    </section>
  );
}
