import type { ComponentChildren, VNode } from 'preact';

/** The CSS classes in theme.css that set the color of a notice or a badge. */
export type Severity = 'error' | 'warning' | 'info' | 'success';

/** An inline message. It renders nothing if `children` is falsy. */
export function Notice({ severity, children }: { severity: Severity; children: ComponentChildren }): VNode | null {
  if (!children) return null;
  return (
    <div class={`notice ${severity}`} role={severity === 'error' ? 'alert' : 'status'}>
      {children}
    </div>
  );
}
