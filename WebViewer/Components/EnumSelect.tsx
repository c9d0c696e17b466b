import type { VNode } from 'preact';

interface Props<T> {
  label: string;
  value?: T | null;
  options: T[];
}

/** Converts a name such as "AdvancedAdenoma" to "Advanced adenoma". */
export function formatEnumName(name: string): string {
  return name.replace(/(?<=[a-z])[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}

/** A labeled choice among `options`, which also offers null under `noneLabel` if that is given. */
export function OptionalEnumSelect<T extends string>({
  label,
  value,
  options,
  noneLabel,
  onChange,
}: Props<T> & { noneLabel?: string; onChange: (value: T | null) => void }): VNode {
  return (
    <label class="field">
      <span class="muted">{label}</span>
      <select
        value={value ?? ''}
        onChange={({ currentTarget }) => onChange(options.find((option) => option === currentTarget.value) ?? null)}
      >
        {noneLabel && <option value="">{noneLabel}</option>}
        {options.map((option) => (
          <option key={option} value={option}>
            {formatEnumName(option)}
          </option>
        ))}
      </select>
    </label>
  );
}

export function EnumSelect<T extends string>({
  onChange,
  ...props
}: Props<T> & { onChange: (value: T) => void }): VNode {
  return <OptionalEnumSelect {...props} onChange={(value) => value !== null && onChange(value)} />;
}
