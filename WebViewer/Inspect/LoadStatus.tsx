import type { VNode } from 'preact';

interface Props {
  /** Names what is loading. */
  text: string;
  error?: string;
  onRetry: () => void;
}

/** Says in the middle of a pane that its content is loading, or why it has failed to load. */
export function LoadStatus({ text, error, onRetry }: Props): VNode {
  return (
    <div class={`load-status ${error ? 'error' : ''}`} role={error ? 'alert' : undefined}>
      {error ?? text}
      {error && <button onClick={onRetry}>Try again</button>}
    </div>
  );
}
