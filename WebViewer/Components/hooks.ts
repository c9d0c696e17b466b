import type { RefObject } from 'preact';
import { useCallback, useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { connectionEvents, getErrorMessage, isTransientError } from '../Api/http.ts';
import type { Vec2 } from '../Geometry/vector.ts';

export interface AsyncValue<T> {
  value?: T;
  error?: string;
}

/** The delay before a download that failed with a transient error is repeated. */
export const RETRY_DELAY_MS = 2000;

/** Returns a ref that holds `value` from the latest render, for listeners that were created in an earlier one. */
export function useLatest<T>(value: T): { readonly current: T } {
  const ref = useRef(value);
  ref.current = value;
  return ref;
}

/** Returns a function that re-renders the component, for state that is mutated in place. */
export function useForceUpdate(): () => void {
  const [, setRenderCount] = useState(0);
  return useCallback(() => setRenderCount((count) => count + 1), []);
}

/**
 * Calls `loadValue` whenever `key` changes, and again every `refreshMs` while the document is visible. A value is
 * returned only for the key that it was loaded with, and is retained if a refresh fails. An undefined `key` loads nothing.
 * After a transient error, it tries again every RETRY_DELAY_MS.
 */
export function useAsyncValue<T>(
  key: string | undefined,
  loadValue: (key: string) => Promise<T>,
  refreshMs?: number,
): AsyncValue<T> & { reloadValue: () => void } {
  const [state, setState] = useState<AsyncValue<T> & { key?: string }>({});
  const [reloadCount, setReloadCount] = useState(0);
  const reloadValue = useCallback(() => setReloadCount((count) => count + 1), []);
  const loaderRef = useLatest(loadValue);

  // An ordinary effect would start the request only after the next frame.
  useLayoutEffect(() => {
    if (key === undefined) return undefined;
    let isCurrent = true;
    let retryTimer: number | undefined;
    loaderRef.current(key).then(
      (value) => isCurrent && setState({ key, value }),
      (error) => {
        if (!isCurrent) return;
        if (isTransientError(error)) retryTimer = setTimeout(reloadValue, RETRY_DELAY_MS);
        setState((previous) => ({
          key,
          value: previous.key === key ? previous.value : undefined,
          error: getErrorMessage(error),
        }));
      },
    );
    return (): void => {
      isCurrent = false;
      clearTimeout(retryTimer);
    };
  }, [key, reloadCount, loaderRef, reloadValue]);

  useEffect(() => {
    if (refreshMs === undefined || state.key !== key) return undefined;
    const timer = setInterval(() => {
      if (document.hidden) return;
      clearInterval(timer);
      reloadValue();
    }, refreshMs);
    return (): void => clearInterval(timer);
  }, [state, key, refreshMs, reloadValue]);

  return state.key === key ? { value: state.value, error: state.error, reloadValue } : { reloadValue };
}

interface TaskState {
  isRunning: boolean;
  error?: string;
}

/** Tracks an asynchronous task that a button starts, and retains its error message until the next one or a reconnect. */
export function useAsyncTask(): TaskState & { runTask: (startTask: () => Promise<unknown>) => void } {
  const [state, setState] = useState<TaskState>({ isRunning: false });
  const runTask = useCallback((startTask: () => Promise<unknown>) => {
    setState({ isRunning: true });
    startTask().then(
      () => setState({ isRunning: false }),
      (error) => setState({ isRunning: false, error: getErrorMessage(error) }),
    );
  }, []);
  useEffect(() => {
    const clearError = (): void => setState(({ isRunning }) => ({ isRunning }));
    connectionEvents.addEventListener('reconnect', clearError);
    return (): void => connectionEvents.removeEventListener('reconnect', clearError);
  }, []);
  return { ...state, runTask };
}

/** Returns true if the reader cannot see the views, because the browser tab is hidden or a dialog covers them. */
export function isPageObscured(): boolean {
  return document.hidden || document.querySelector('dialog[open]') !== null;
}

/** Handlers by `KeyboardEvent.key`, with letters in lower case. */
export type Shortcuts = Record<string, ((event: KeyboardEvent) => void) | undefined>;

function isKeyUsedByControl({ target, key }: KeyboardEvent): boolean {
  const element = target as Element;
  const isTextInput = element.closest('textarea, select, input:not([type=checkbox], [type=range])') !== null;
  const isActivation = element.matches('a, button, [type=checkbox], summary') && [' ', 'Enter'].includes(key);
  const isSliderStep = element.matches('[type=range]') && /^(Arrow|Page)/.test(key);
  return isTextInput || isActivation || isSliderStep;
}

/** Binds `shortcuts` while `isEnabled` is true. It ignores keys that the focused control or an open dialog handles. */
export function useShortcuts(isEnabled: boolean, shortcuts: Shortcuts): void {
  const shortcutsRef = useLatest(isEnabled ? shortcuts : {});
  useLayoutEffect(() => {
    function handleKeyDown(event: KeyboardEvent): void {
      if (isKeyUsedByControl(event) || event.ctrlKey || event.metaKey || event.altKey) return;
      const handler = shortcutsRef.current[event.key.length === 1 ? event.key.toLowerCase() : event.key];
      if (handler === undefined || event.defaultPrevented || document.querySelector('dialog[open]')) return;
      event.preventDefault();
      handler(event);
    }
    document.body.addEventListener('keydown', handleKeyDown);
    return (): void => document.body.removeEventListener('keydown', handleKeyDown);
  }, [shortcutsRef]);
}

/** `title` must not identify a patient, because the browser stores it in its history. */
export function useTitle(title: string): void {
  useEffect(() => void (document.title = `${title} · Colon CAD`), [title]);
}

/** Returns true once a part of `element` has been on the screen. */
export function useHasAppeared(element: RefObject<Element | null>): boolean {
  const [hasAppeared, setHasAppeared] = useState(false);
  useLayoutEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setHasAppeared(true),
    );
    observer.observe(element.current!);
    return (): void => observer.disconnect();
  }, [element]);
  return hasAppeared;
}

/** Returns the content size of `element` in CSS pixels, or undefined while it is hidden. */
export function useSize(element: RefObject<Element | null>): Vec2 | undefined {
  const [size, setSize] = useState<Vec2>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect: box }]) =>
      setSize(box.width && box.height ? [box.width, box.height] : undefined),
    );
    observer.observe(element.current!);
    return (): void => observer.disconnect();
  }, [element]);
  return size;
}
