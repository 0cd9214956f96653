// Fields for the names of a model's inputs and outputs, and for its inputs' sizes.
import type { VNode } from "preact";
import { useId } from "preact/hooks";
import {
  declaredSizes,
  isValidName,
  isValidSize,
  portKey,
  type Choices,
  type Ports,
  type Side,
} from "../../model/choices.ts";
import type { Port } from "../../model/reports.ts";
import { useWords } from "../../text/language.ts";

interface EditorProps {
  choices: Choices;
  onChoices: (choices: Choices) => void;
}

function PortRow({
  side,
  port,
  choices,
  onChoices,
}: EditorProps & { side: Side; port: Port }): VNode {
  const words = useWords().convert;
  const faultId = useId();
  const key = portKey(side, port);
  const name = choices.names.get(key) ?? port.name;
  const isNamedWell = isValidName(choices.names.get(key) ?? "");
  const sizes = side === "input" ? (choices.sizes.get(port.name) ?? declaredSizes(port)) : [];
  const fault = !isNamedWell ? words.badName : sizes.every(isValidSize) ? undefined : words.badSize;
  const setSize = (axis: number, size: string): void => {
    const changed = sizes.map((other, i) => (i === axis ? size : other));
    onChoices({ ...choices, sizes: new Map(choices.sizes).set(port.name, changed) });
  };
  return (
    <li>
      <input
        class="name"
        aria-label={words.nameOf[side](port.name)}
        aria-invalid={!isNamedWell}
        aria-describedby={faultId}
        placeholder={port.name}
        spellcheck={false}
        autocapitalize="off"
        value={name}
        onInput={({ currentTarget }) =>
          onChoices({ ...choices, names: new Map(choices.names).set(key, currentTarget.value) })
        }
      />
      {sizes.length > 0 && (
        <span class="sizes">
          {sizes.map((size, axis) => (
            <input
              key={axis}
              inputMode="numeric"
              aria-label={words.sizeOf(port.name, axis + 1)}
              aria-invalid={!isValidSize(size)}
              aria-describedby={faultId}
              placeholder={words.any}
              value={size}
              onInput={({ currentTarget }) => setSize(axis, currentTarget.value)}
            />
          ))}
        </span>
      )}
      <p id={faultId} class="fault" aria-live="polite">
        {fault}
      </p>
    </li>
  );
}

export function PortEditor({ ports, ...editor }: EditorProps & { ports: Ports }): VNode {
  const words = useWords();
  const list = (side: Side, ofSide: Port[]): VNode | false =>
    ofSide.length > 0 && (
      <div>
        <h3 class="label">{words.sides[side]}</h3>
        <ul class="ports">
          {ofSide.map((port, i) => (
            <PortRow key={i} side={side} port={port} {...editor} />
          ))}
        </ul>
      </div>
    );
  return (
    <>
      {list("input", ports.inputs)}
      {list("output", ports.outputs)}
    </>
  );
}
