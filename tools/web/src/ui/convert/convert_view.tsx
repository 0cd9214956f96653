// The form for a conversion, beside its commands and its result.
import type { VNode } from "preact";
import { areValid, isCut, type Choices } from "../../model/choices.ts";
import { destinationsOf } from "../../model/destinations.ts";
import { planOf } from "../../model/plan.ts";
import type { Info } from "../../model/reports.ts";
import type { Source } from "../../model/source.ts";
import { portsOfCut, type Subject } from "../../model/work.ts";
import { useWords } from "../../text/language.ts";
import { Failure } from "../feedback.tsx";
import { Reasons, Verdict } from "../support.tsx";
import { useTask, valueOf } from "../task.ts";
import { CutEditor } from "./cut_editor.tsx";
import { PortEditor } from "./port_editor.tsx";
import { ResultPanel } from "./result_panel.tsx";

interface FormProps {
  choices: Choices;
  onChoices: (choices: Choices) => void;
}

interface ConvertViewProps extends FormProps {
  source: Source;
  info: Info;
  onResult: (result: Subject | undefined) => void;
  onPickInGraph: () => void;
}

function DestinationPicker({ info, choices, onChoices }: FormProps & { info: Info }): VNode {
  const words = useWords().convert;
  const destinations = destinationsOf(info);
  const chosen = destinations.find(({ id }) => id === choices.destination);
  const option = (id: string | undefined, title: string, about: VNode): VNode => (
    <label key={title}>
      <input
        type="radio"
        name="destination"
        checked={id === chosen?.id}
        onChange={() => onChoices({ ...choices, destination: id })}
      />
      <strong>{title}</strong> {about}
    </label>
  );
  return (
    <section class="card">
      <h2 id="destination">{words.where}</h2>
      <div class="destinations" role="radiogroup" aria-labelledby="destination">
        {option(undefined, words.same, <span class="small">{words.sameAbout}</span>)}
        {destinations.map(({ id, title, runs }) => option(id, title, <Verdict runs={runs} />))}
      </div>
      {chosen?.runs === "no" && <p>{words.cannot}</p>}
      {chosen && <Reasons support={chosen} />}
    </section>
  );
}

function Options({ choices, onChoices }: FormProps): VNode {
  const words = useWords().convert;
  return (
    <section class="card">
      <h2>{words.more}</h2>
      {(["simplify", "keepUnknown"] as const).map((option) => (
        <label key={option} class="option">
          <input
            type="checkbox"
            checked={choices[option]}
            onChange={({ currentTarget }) =>
              onChoices({ ...choices, [option]: currentTarget.checked })
            }
          />
          <strong>{words[option]}</strong> <span class="small">{words[`${option}About`]}</span>
        </label>
      ))}
    </section>
  );
}

export function ConvertView({
  source,
  info,
  choices,
  onChoices,
  onResult,
  onPickInGraph,
}: ConvertViewProps): VNode {
  const words = useWords();
  const { cut } = choices;
  const cutting = useTask(isCut(cut) ? (job) => portsOfCut(source, info, cut, job) : undefined, [
    source,
    cut,
  ]);
  const ports = isCut(cut) ? valueOf(cutting) : info;
  const plan = ports && areValid(choices, ports) ? planOf(source, info, choices, ports) : undefined;
  return (
    <div class="columns">
      <div class="stack">
        <DestinationPicker info={info} choices={choices} onChoices={onChoices} />
        <section class="card">
          <h2>
            {words.convert.cut} <span class="small">{words.convert.optional}</span>
          </h2>
          <CutEditor
            source={source}
            cut={cut}
            onCut={(changed) => onChoices({ ...choices, cut: changed })}
            onPickInGraph={onPickInGraph}
          />
          {cutting.is === "failed" && (
            <Failure title={words.convert.badCut} error={cutting.error} />
          )}
        </section>
        <section class="card">
          <h2>
            {words.convert.ports} <span class="small">{words.convert.optional}</span>
          </h2>
          <p class="small">{words.convert.portsAbout}</p>
          {ports && <PortEditor ports={ports} choices={choices} onChoices={onChoices} />}
        </section>
        <Options choices={choices} onChoices={onChoices} />
      </div>
      {/* A result belongs to its commands, and goes when they change. */}
      <ResultPanel
        key={JSON.stringify(plan)}
        source={source}
        info={info}
        plan={plan}
        obstacle={cutting.is === "running" ? words.activities.cutting : words.convert.invalid}
        onResult={onResult}
      />
    </div>
  );
}
