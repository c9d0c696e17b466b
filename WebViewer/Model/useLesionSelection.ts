import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Lesion, LesionAction, RejectionReason } from '../Api/types.gen.ts';
import { needsDecision } from './lesion.ts';
import type { Study } from './study.ts';

export type LesionDialogKind = 'reject' | 'correct' | 'match';

interface SelectionState {
  numberedLesions: Lesion[];
  unmarkedLesions: Lesion[];
  /** `numberedLesions`, followed by `unmarkedLesions` if `unmarkedVisible` is true. */
  visibleLesions: Lesion[];
  selectedLesion?: Lesion;
  /** Increases with each call of `selectLesion`, so that selecting the same lesion again also recenters the views. */
  selectionCount: number;
  selectLesion: (id: string) => void;
  /** Selects `lesion`, without moving the views if it is selected already. */
  ensureSelected: (lesion: Lesion) => void;
  selectAdjacentLesion: (offset: 1 | -1) => void;
  unmarkedVisible: boolean;
  /** Reveals the marks if they are hidden from a second reader, and otherwise toggles `unmarkedVisible`. */
  toggleMoreLesions: () => void;
  setUnmarkedVisible: (isVisible: boolean) => void;
}

/** The selected lesion and the actions on lesions, shared by the cards, the shortcuts and the inspector. */
export interface LesionSelection extends SelectionState {
  dialog?: { kind: LesionDialogKind; lesion: Lesion };
  openDialog: (kind: LesionDialogKind, lesion: Lesion) => void;
  closeDialog: () => void;
  acceptLesion: (lesion: Lesion) => void;
  rejectLesion: (lesion: Lesion, reason: RejectionReason) => void;
  updateLesion: (lesion: Lesion, action: LesionAction) => void;
  /** Undoes or redoes the last action, and selects its lesion. */
  reverseLastStep: (direction: 'undo' | 'redo') => void;
}

type Dialog = LesionSelection['dialog'];

/** The open dialog. It closes if a new result arrives, or if another reader changes its lesion. */
function useDialog({ version, review, session }: Study): [Dialog, (dialog: Dialog) => void] {
  const [dialog, setDialog] = useState<Dialog>();
  const changeCount = session.externalLesionChangeCount;
  const knownChangeCount = useRef(changeCount);
  // useEffect would run after the paint, and could close a dialog that a key press has opened in between.
  useLayoutEffect(() => setDialog(undefined), [version]);
  useLayoutEffect(() => {
    const hasExternalChange = knownChangeCount.current !== changeCount;
    knownChangeCount.current = changeCount;
    if (!dialog || !hasExternalChange) return;
    const current = review.Lesions.find(({ Id }) => Id === dialog.lesion.Id);
    if (JSON.stringify(current) === JSON.stringify(dialog.lesion)) return;
    setDialog(undefined);
    session.showMessage({ kind: 'error', text: 'Not saved. Another reader has just changed this lesion.' });
  }, [changeCount, dialog, review, session]);
  return [dialog, setDialog];
}

function useSelectionState({ review, submitAction }: Study, initialLesion?: Lesion): SelectionState {
  const [selectedId, setSelectedId] = useState(initialLesion?.Id);
  const [unmarkedVisible, setUnmarkedVisible] = useState(initialLesion?.Number === null);
  const [selectionCount, setSelectionCount] = useState(0);

  const numberedLesions = review.Lesions.filter((lesion) => lesion.Number !== null);
  const unmarkedLesions = review.Lesions.filter((lesion) => lesion.Number === null);
  const visibleLesions = unmarkedVisible ? [...numberedLesions, ...unmarkedLesions] : numberedLesions;
  // If selectedId no longer exists, nothing is selected. Otherwise the next key could decide an off-screen lesion.
  const selectedLesion = visibleLesions.find(
    ({ Id, Uid }) => selectedId === undefined || [Id, Uid].includes(selectedId),
  );

  function selectLesion(id: string): void {
    setSelectedId(id);
    setSelectionCount((count) => count + 1);
  }

  function selectAdjacentLesion(offset: 1 | -1): void {
    const index = selectedLesion ? (visibleLesions.indexOf(selectedLesion) + offset) % visibleLesions.length : 0;
    const adjacent = visibleLesions.at(index);
    if (adjacent) selectLesion(adjacent.Id);
  }

  function toggleMoreLesions(): void {
    if (review.MarksHidden) void submitAction({ Action: 'RevealMarks' });
    else setUnmarkedVisible(!unmarkedVisible);
  }

  function ensureSelected(lesion: Lesion): void {
    if (lesion.Id === selectedLesion?.Id) setSelectedId(lesion.Id);
    else selectLesion(lesion.Id);
  }

  return {
    numberedLesions,
    unmarkedLesions,
    visibleLesions,
    selectedLesion,
    selectionCount,
    selectLesion,
    selectAdjacentLesion,
    unmarkedVisible,
    toggleMoreLesions,
    ensureSelected,
    setUnmarkedVisible,
  };
}

/** `initialLesion` is selected at first. The default is the first lesion. */
export function useLesionSelection(study: Study, initialLesion?: Lesion): LesionSelection {
  const { submitAction, session } = study;
  const state = useSelectionState(study, initialLesion);
  const { visibleLesions, selectLesion, ensureSelected, setUnmarkedVisible } = state;
  const [dialog, setDialog] = useDialog(study);
  const refusalCount = useRef(0);

  /** A response may arrive while a dialog is open, whose keys apply to the lesion that is selected. */
  function selectUnlessInDialog(id: string): void {
    if (!document.querySelector('dialog[open]')) selectLesion(id);
  }

  /** After a refusal, selects the first refused lesion again, so that repeating the key repeats that action. */
  async function submitLesionAction(lesion: Lesion, action: LesionAction): Promise<void> {
    const knownRefusalCount = refusalCount.current;
    const response = await submitAction({ ...action, Lesion: lesion.Id });
    if (response || refusalCount.current !== knownRefusalCount) return;
    refusalCount.current++;
    selectUnlessInDialog(lesion.Id);
  }

  function updateLesion(lesion: Lesion, action: LesionAction): void {
    ensureSelected(lesion);
    void submitLesionAction(lesion, action);
  }

  /** Advances the selection before the server responds, so that rapid key presses never decide `lesion` twice. */
  function decideLesion(lesion: Lesion, action: LesionAction): void {
    const next = visibleLesions.slice(visibleLesions.findIndex(({ Id }) => Id === lesion.Id) + 1).find(needsDecision);
    updateLesion(lesion, action);
    if (next && needsDecision(lesion) && !study.isLocked) selectLesion(next.Id);
  }

  function openDialog(kind: LesionDialogKind, lesion: Lesion): void {
    ensureSelected(lesion);
    setDialog({ kind, lesion });
  }

  async function reverseLastStep(direction: 'undo' | 'redo'): Promise<void> {
    const step = await session.reverseLastStep(direction);
    const lesion = session.review?.Lesions.find(({ Id }) => Id === step?.lesionId);
    if (!lesion) return;
    if (lesion.Number === null) setUnmarkedVisible(true);
    selectUnlessInDialog(lesion.Id);
  }

  return {
    ...state,
    dialog,
    openDialog,
    closeDialog: () => setDialog(undefined),
    acceptLesion: (lesion) => decideLesion(lesion, { Action: 'Accept' }),
    rejectLesion: (lesion, reason) => decideLesion(lesion, { Action: 'Reject', Reason: reason }),
    updateLesion,
    reverseLastStep: (direction) => void reverseLastStep(direction),
  };
}
