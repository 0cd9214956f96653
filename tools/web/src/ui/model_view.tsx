// An open model: its heading, a request for its weights, and the four views of it.
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Files } from "../engine/tasks.ts";
import type { Choices } from "../model/choices.ts";
import { nameOf, withoutExtension } from "../model/paths.ts";
import { titleOf, type Source } from "../model/source.ts";
import { lacksWeights, type Inspection, type Subject } from "../model/work.ts";
import { useWords } from "../text/language.ts";
import { Picker, Switch, useInheritedFocus } from "./controls.tsx";
import { ConvertView } from "./convert/convert_view.tsx";
import { Messages, Notice } from "./feedback.tsx";
import { GraphView } from "./graph/graph_view.tsx";
import { Overview } from "./overview.tsx";
import { TextView } from "./text_view.tsx";

const TABS = ["overview", "convert", "graph", "text"] as const;
export type Tab = (typeof TABS)[number];

interface ModelViewProps {
  model: Inspection & { source: Source };
  choices: Choices;
  tab: Tab;
  onChoices: (choices: Choices) => void;
  onTab: (tab: Tab) => void;
  onWeights: (files: Files) => void;
  onClose: () => void;
}

function focusTab(tab: Tab): void {
  document.getElementById(`tab-${tab}`)?.focus();
}

function Tabs({ tab, onTab }: Pick<ModelViewProps, "tab" | "onTab">): VNode {
  const words = useWords().model;
  const onKeyDown = (event: KeyboardEvent): void => {
    const index = TABS.indexOf(tab);
    const places: Record<string, number> = {
      ArrowLeft: index - 1,
      ArrowRight: (index + 1) % TABS.length,
      Home: 0,
      End: -1,
    };
    const place = places[event.key];
    const next = place === undefined ? undefined : TABS.at(place);
    if (!next) return;
    event.preventDefault();
    onTab(next);
    focusTab(next);
  };
  return (
    <div role="tablist" aria-label={words.views} onKeyDown={onKeyDown}>
      {TABS.map((name) => (
        <button
          key={name}
          id={`tab-${name}`}
          type="button"
          role="tab"
          aria-selected={name === tab}
          aria-controls={`panel-${name}`}
          tabIndex={name === tab ? 0 : -1}
          onClick={() => onTab(name)}
        >
          {words.tabs[name]}
        </button>
      ))}
    </div>
  );
}

function WeightsRequest({ model, onWeights }: Pick<ModelViewProps, "model" | "onWeights">): VNode {
  const words = useWords().weights;
  const isMissing = model.info.weights === undefined;
  return (
    <Notice tone={isMissing ? "warning" : "bad"} title={isMissing ? words.missing : words.faulty}>
      <div class="request">
        {isMissing ? (
          <p>{words.ask(`${nameOf(withoutExtension(model.source.program))}.pdiparams`)}</p>
        ) : (
          <Messages text={model.messages} />
        )}
        <Picker onPick={onWeights}>{words.choose}</Picker>
      </div>
    </Notice>
  );
}

export function ModelView({
  model,
  choices,
  tab,
  onChoices,
  onTab,
  onWeights,
  onClose,
}: ModelViewProps): VNode {
  const words = useWords().model;
  const { source, info } = model;
  const heading = useInheritedFocus<HTMLHeadingElement>();
  // A view starts its work when it is first shown, and then keeps its state.
  const shown = useRef(new Set<Tab>()).current.add(tab);
  const [result, setResult] = useState<Subject>();
  const [browsed, setBrowsed] = useState<Subject>(source);
  const [textQuery, setTextQuery] = useState("");
  const subject = browsed === result ? result : source;

  const goTo = (next: Tab): void => {
    onTab(next);
    focusTab(next);
  };
  const views: Record<Tab, VNode> = {
    overview: (
      <Overview
        info={info}
        onConvert={(destination) => {
          onChoices({ ...choices, destination });
          goTo("convert");
        }}
      />
    ),
    convert: (
      <ConvertView
        source={source}
        info={info}
        choices={choices}
        onChoices={onChoices}
        onResult={setResult}
        onPickInGraph={() => {
          setBrowsed(source);
          goTo("graph");
        }}
      />
    ),
    graph: (
      <GraphView
        subject={subject}
        onShowText={(query) => {
          setTextQuery(query);
          goTo("text");
        }}
        cutting={
          subject === source
            ? {
                cut: choices.cut,
                onCut: (cut) => onChoices({ ...choices, cut }),
                onDone: () => goTo("convert"),
              }
            : undefined
        }
      />
    ),
    text: <TextView subject={subject} query={textQuery} onQuery={setTextQuery} />,
  };

  return (
    <div class="model stack">
      <div class="model-head">
        <div>
          <h1 ref={heading} tabIndex={-1}>
            {titleOf(source)}
          </h1>
          <p class="name">{source.program}</p>
        </div>
        <button type="button" class="button" onClick={onClose}>
          {words.another}
        </button>
      </div>
      {(lacksWeights(info) || model.messages !== "") && (
        <WeightsRequest model={model} onWeights={onWeights} />
      )}
      <div class="tab-bar">
        <Tabs tab={tab} onTab={onTab} />
        {result && (tab === "graph" || tab === "text") && (
          <Switch<Subject>
            label={words.subject}
            options={[
              { value: source, name: words.original },
              { value: result, name: words.result },
            ]}
            value={subject}
            onChange={setBrowsed}
          />
        )}
      </div>
      {TABS.map((name) => (
        <div
          key={name}
          id={`panel-${name}`}
          role="tabpanel"
          aria-labelledby={`tab-${name}`}
          hidden={name !== tab}
        >
          {shown.has(name) && views[name]}
        </div>
      ))}
    </div>
  );
}
