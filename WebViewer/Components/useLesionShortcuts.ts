import type { Lesion } from '../Api/types.gen.ts';
import { formatLesionName } from '../Model/lesion.ts';
import type { Study } from '../Model/study.ts';
import type { LesionSelection } from '../Model/useLesionSelection.ts';
import { useShortcuts } from './hooks.ts';

/** Returns true if the center of `element` lies within `container`. Neither may be hidden by `display: none`. */
export function isCenterInside(element: Element, container: Element): boolean {
  const [box, bounds] = [element.getBoundingClientRect(), container.getBoundingClientRect()];
  const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
  return x > bounds.left && x < bounds.right && y > bounds.top && y < bounds.bottom;
}

/**
 * Binds the keys that decide or edit the selected lesion, while `isEnabled` is true. If `isOnScreen` is false for the
 * lesion, a key only brings it into view.
 */
export function useLesionShortcuts(
  { session }: Study,
  selection: LesionSelection,
  isEnabled: boolean,
  isOnScreen: (lesion: Lesion) => boolean,
): void {
  const { selectedLesion: lesion, openDialog } = selection;
  /** Ignores auto-repeat, so that a held key does not decide several lesions. */
  function applyToSelection(event: KeyboardEvent, handleLesion: (lesion: Lesion) => void): void {
    if (!lesion || event.repeat) return;
    if (isOnScreen(lesion)) return handleLesion(lesion);
    selection.selectLesion(lesion.Id);
    const name = formatLesionName(lesion).toLowerCase();
    const remedy = lesion.Sightings.some(({ Series }) => Series !== null)
      ? 'Look at it, and press the key again.'
      : 'Decide it on its card.';
    session.showMessage({ kind: 'info', text: `Nothing was changed: ${name} was not on screen. ${remedy}` });
  }
  useShortcuts(isEnabled, {
    a: (event) => applyToSelection(event, selection.acceptLesion),
    r: (event) => applyToSelection(event, (selected) => openDialog('reject', selected)),
    c: (event) => applyToSelection(event, (selected) => openDialog('correct', selected)),
    j: (event) => applyToSelection(event, (selected) => openDialog('match', selected)),
  });
}
