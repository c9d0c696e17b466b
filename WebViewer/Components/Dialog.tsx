import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

interface Props {
  title: string;
  onClose: () => void;
  onKeyDown?: (event: KeyboardEvent) => void;
  children: ComponentChildren;
}

/** A modal dialog that is open while it is mounted. Its close button and the Escape key call `onClose`. */
export function Dialog({ title, onClose, onKeyDown, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onCancel={onClose} onKeyDown={onKeyDown}>
      <h2>{title}</h2>
      {children}
      <button class="tertiary close" aria-label="Close" onClick={onClose}>
        ×
      </button>
    </dialog>
  );
}
