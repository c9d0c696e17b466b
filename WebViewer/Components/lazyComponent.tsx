import type { ComponentType, VNode } from 'preact';
import { useErrorBoundary } from 'preact/hooks';
import { getErrorMessage } from '../Api/http.ts';
import { useAsyncValue } from './hooks.ts';
import { Notice } from './Notice.tsx';

/** Returns a component that calls `loadComponent` when it is first rendered. It is also an error boundary. */
export function createLazyComponent<Props extends object>(
  loadComponent: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  return function LazyComponent(props: Props): VNode {
    const { value: LoadedComponent, error: loadError } = useAsyncValue('component', loadComponent);
    const [renderError] = useErrorBoundary((cause) => reportError(cause)) as [unknown, unknown];
    if (renderError) return <Notice severity="error">{getErrorMessage(renderError)}</Notice>;
    if (LoadedComponent) return <LoadedComponent {...props} />;
    if (loadError) return <Notice severity="error">This part of the page could not be loaded. Reload the page.</Notice>;
    return <p class="placeholder">Loading…</p>;
  };
}
