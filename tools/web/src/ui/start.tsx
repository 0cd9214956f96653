// The first screen: ways to open a model, and why the last one did not open.
import type { VNode } from "preact";
import type { Files } from "../engine/tasks.ts";
import { MOST_MODEL_BYTES } from "../model/limits.ts";
import type { Opening } from "../model/opening.ts";
import { EXAMPLES, exampleFiles, type Example } from "../model/examples.ts";
import { commandsInstead } from "../model/plan.ts";
import type { Source } from "../model/source.ts";
import { sizeText, useWords } from "../text/language.ts";
import { Picker } from "./controls.tsx";
import { Commands, Failure, Notice, Working } from "./feedback.tsx";
import { Icon } from "./icon.tsx";
import type { Task } from "./task.ts";

interface StartProps {
  opening: Task<Opening>;
  onOpen: (files: Files | Promise<Files>) => void;
  onChoose: (source: Source) => void;
}

function Outcome({ opening, onChoose }: Omit<StartProps, "onOpen">): VNode | null {
  const words = useWords().start;
  if (opening.is === "running")
    return <Working progress={opening.progress} onCancel={opening.cancel} />;
  if (opening.is === "failed") return <Failure title={words.failed} error={opening.error} />;
  if (opening.is !== "done") return null;
  const outcome = opening.value;
  switch (outcome.is) {
    case "open":
      return null;
    case "empty":
      return <Notice tone="bad" title={words.empty} />;
    case "several":
      return (
        <Notice tone="warning" title={words.several}>
          <div class="programs">
            {outcome.sources.map((source) => (
              <button
                key={source.program}
                type="button"
                class="button name"
                onClick={() => onChoose(source)}
              >
                {source.program}
              </button>
            ))}
          </div>
        </Notice>
      );
    case "too-large":
      return (
        <Notice tone="bad" title={words.tooLarge}>
          <p>
            {words.excess[outcome.excess.of](
              sizeText(outcome.excess.bytes),
              sizeText(outcome.excess.limit),
            )}{" "}
            {words.instead}
          </p>
          <Commands commands={commandsInstead(outcome.source)} />
        </Notice>
      );
  }
}

export function Start({ opening, onOpen, onChoose }: StartProps): VNode {
  const words = useWords();
  return (
    <div class="start stack">
      <div class="hero">
        <h1>{words.start.heading}</h1>
        <p>{words.start.lead}</p>
      </div>
      {location.protocol === "file:" && <Notice tone="bad" title={words.needsServer} />}
      <Outcome opening={opening} onChoose={onChoose} />
      <section class="drop-zone">
        <Icon name="open" />
        <h2>{words.start.drop}</h2>
        <p>{words.start.kinds}</p>
        <div class="row">
          <Picker isPrimary onPick={onOpen}>
            {words.start.files}
          </Picker>
          <Picker isFolder onPick={onOpen}>
            {words.start.folder}
          </Picker>
        </div>
        <p class="small">{words.start.limit(sizeText(MOST_MODEL_BYTES))}</p>
      </section>
      <section>
        <h2 class="label">{words.start.examples}</h2>
        <div class="examples">
          {(Object.keys(EXAMPLES) as Example[]).map((example) => (
            <button key={example} type="button" onClick={() => onOpen(exampleFiles(example))}>
              <strong>{words.examples[example].name}</strong>
              <span>{words.examples[example].about}</span>
            </button>
          ))}
        </div>
      </section>
    </div>
  );
}
