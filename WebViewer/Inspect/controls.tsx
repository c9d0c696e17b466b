/** The controls of the inspector's toolbars. */
import type { VNode } from 'preact';
import { useShortcuts } from '../Components/hooks.ts';

export interface ToggleButton {
  label: string;
  /** The shortcut, in upper case. */
  key?: string;
  tooltip: string;
  pressed: boolean;
  disabled?: boolean;
  onClick: () => void;
}

/** Adjacent buttons. Their keys are bound while `isActive`. */
export function ButtonGroup({ buttons, isActive }: { buttons: ToggleButton[]; isActive: boolean }): VNode {
  const shortcuts = buttons.flatMap(({ key, disabled, onClick }) =>
    key && !disabled ? [[key.toLowerCase(), onClick] as const] : [],
  );
  useShortcuts(isActive, Object.fromEntries(shortcuts));
  return (
    <div class="button-group">
      {buttons.map(({ label, key, tooltip, pressed, disabled, onClick }) => (
        <button
          key={label}
          title={key ? `${tooltip}. Key: ${key}` : tooltip}
          aria-pressed={pressed}
          disabled={disabled}
          onClick={onClick}
        >
          {label}
        </button>
      ))}
    </div>
  );
}

interface SelectProps<T> {
  label: string;
  /** The text and the value of each option. Values are compared by identity. */
  options: (readonly [string, T])[];
  value: T;
  onChange: (value: T) => void;
}

/** A drop-down list that gives up the focus after a choice, so that it does not consume the inspector's keys. */
export function Select<T>({ label, options, value, onChange }: SelectProps<T>): VNode {
  return (
    <select
      aria-label={label}
      value={options.findIndex((option) => option[1] === value)}
      onChange={({ currentTarget: select }) => {
        onChange(options[select.selectedIndex][1]);
        select.blur();
      }}
    >
      {options.map(([text], index) => (
        <option key={index} value={index}>
          {text}
        </option>
      ))}
    </select>
  );
}
