// Small controls that several views share.
import type { ComponentChildren, RefObject, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Files } from "../engine/tasks.ts";
import { pickedFiles } from "../model/picking.ts";
import { Icon, type IconName } from "./icon.tsx";

interface PickerProps {
  isFolder?: boolean;
  isPrimary?: boolean;
  onPick: (files: Files) => void;
  children: ComponentChildren;
}

/** A button that opens the file dialog. */
export function Picker({
  isFolder = false,
  isPrimary = false,
  onPick,
  children,
}: PickerProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button
        type="button"
        class={isPrimary ? "button primary" : "button"}
        onClick={() => input.current?.click()}
      >
        {children}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        {...(isFolder ? { webkitdirectory: true } : { multiple: true })}
        onChange={({ currentTarget }) => {
          onPick(pickedFiles(currentTarget.files ?? []));
          // Otherwise choosing the same files again would be no change.
          currentTarget.value = "";
        }}
      />
    </>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  disabled?: boolean;
  onClick: () => void;
}

export function IconButton({ icon, label, disabled = false, onClick }: IconButtonProps): VNode {
  return (
    <button
      type="button"
      class="button square"
      aria-label={label}
      title={label}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

interface SwitchProps<T> {
  label: string;
  options: { value: T; name: string; lang?: string }[];
  value: T;
  onChange: (value: T) => void;
}

/** A few buttons in a row, of which one is pressed. */
export function Switch<T>({ label, options, value, onChange }: SwitchProps<T>): VNode {
  return (
    <div class="switch" role="group" aria-label={label}>
      {options.map((option) => (
        <button
          key={option.name}
          type="button"
          lang={option.lang}
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
        >
          {option.name}
        </button>
      ))}
    </div>
  );
}

/**
 * For an element that takes the place of the control which led to it. It gets the focus, so that a
 * keyboard goes on from there, unless the user has moved on meanwhile.
 */
export function useInheritedFocus<T extends HTMLElement>(): RefObject<T | null> {
  const element = useRef<T>(null);
  useEffect(() => {
    if (document.activeElement === document.body) element.current?.focus();
  }, []);
  return element;
}
