// Lists of the values at which a model is to start and to end.
import type { VNode } from "preact";
import { useId, useState } from "preact/hooks";
import { toggled, type Cut, type Side } from "../../model/choices.ts";
import type { Source } from "../../model/source.ts";
import { readNames } from "../../model/work.ts";
import { useWords } from "../../text/language.ts";
import { Icon } from "../icon.tsx";
import { useTask, valueOf } from "../task.ts";

const MOST_SUGGESTED = 50;

interface CutProps {
  cut: Cut;
  onCut: (cut: Cut) => void;
}

function Points({ side, names, cut, onCut }: CutProps & { side: Side; names: string[] }): VNode {
  const words = useWords().convert;
  const id = useId();
  const [typed, setTyped] = useState("");
  const add = (): void => {
    const references = typed
      .split(/[,，]/)
      .map((reference) => reference.trim())
      .filter(Boolean);
    if (references.length > 0)
      onCut({ ...cut, [side]: [...new Set([...cut[side], ...references])] });
    setTyped("");
  };
  return (
    <form
      class="points"
      onSubmit={(event) => {
        event.preventDefault();
        add();
      }}
    >
      <label class="label" for={id}>
        {words.cutSides[side]}
      </label>
      <div class="row">
        <input
          id={id}
          class="name"
          list={`${id}-names`}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          placeholder={cut[side].length === 0 ? words.cutDefaults[side] : ""}
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          // A name that is typed but not added must not be left out unnoticed.
          onBlur={add}
        />
        <button type="submit" class="button" aria-label={words.addTo(words.cutSides[side])}>
          {words.add}
        </button>
      </div>
      <datalist id={`${id}-names`}>
        {names
          .filter((name) => name.includes(typed))
          .slice(0, MOST_SUGGESTED)
          .map((name) => (
            <option key={name} value={name} />
          ))}
      </datalist>
      <ul class="chips">
        {cut[side].map((reference) => (
          <li key={reference}>
            <span class="name">{reference}</span>
            <button
              type="button"
              aria-label={words.remove(reference)}
              onClick={() => onCut(toggled(cut, side, reference))}
            >
              <Icon name="close" />
            </button>
          </li>
        ))}
      </ul>
    </form>
  );
}

export function CutEditor({
  source,
  onPickInGraph,
  ...cutting
}: CutProps & { source: Source; onPickInGraph: () => void }): VNode {
  const words = useWords().convert;
  const suggestions = useTask(
    async (job) => {
      const { names } = await readNames(source, job);
      return [...new Set(names.filter(({ role }) => role !== "parameter").map(({ name }) => name))];
    },
    [source],
  );
  const names = valueOf(suggestions) ?? [];
  return (
    <>
      <p class="small">
        {words.cutAbout}{" "}
        <button type="button" class="link" onClick={onPickInGraph}>
          {words.pick}
        </button>
      </p>
      <div class="cut">
        <Points side="input" names={names} {...cutting} />
        <Points side="output" names={names} {...cutting} />
      </div>
    </>
  );
}
