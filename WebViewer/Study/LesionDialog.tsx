import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type Corrections, type Lesion, type LesionAction, RejectionReason, type Review } from '../Api/types.gen.ts';
import { Dialog } from '../Components/Dialog.tsx';
import { LesionFields } from '../Components/LesionFields.tsx';
import { formatCm, formatPosition } from '../Model/format.ts';
import { formatLesionName, formatLesionSummary } from '../Model/lesion.ts';
import { getFileUrl, type Study } from '../Model/study.ts';
import type { LesionSelection } from '../Model/useLesionSelection.ts';

interface Props {
  study: Study;
  selection: LesionSelection;
  lesion: Lesion;
}

const REJECTION_REASONS = Object.values(RejectionReason);

function submitDialog({ selection, lesion }: Props, action: LesionAction): void {
  selection.updateLesion(lesion, action);
  selection.closeDialog();
}

function RejectDialog({ selection, lesion }: Props): VNode {
  function submitReason(reason: RejectionReason): void {
    selection.rejectLesion(lesion, reason);
    selection.closeDialog();
  }
  function handleKeyDown(event: KeyboardEvent): void {
    const reason = REJECTION_REASONS.find((name) => name[0] === event.key.toUpperCase());
    if (reason === undefined || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    submitReason(reason);
  }
  return (
    <Dialog
      title={`Reject ${formatLesionName(lesion).toLowerCase()} as`}
      onClose={selection.closeDialog}
      onKeyDown={handleKeyDown}
    >
      <div class="row">
        {REJECTION_REASONS.map((reason) => (
          <button key={reason} onClick={() => submitReason(reason)}>
            {reason} <kbd aria-hidden>{reason[0]}</kbd>
          </button>
        ))}
      </div>
    </Dialog>
  );
}

function CorrectDialog(props: Props): VNode {
  const { selection, lesion } = props;
  const [corrections, setCorrections] = useState<Corrections>({});

  function saveCorrections(event: Event): void {
    event.preventDefault();
    if (Object.keys(corrections).length > 0) submitDialog(props, { Action: 'Correct', ...corrections });
    else selection.closeDialog();
  }
  function clearCorrections(): void {
    submitDialog(props, { Action: 'Correct', DiameterMm: null, Morphology: null, Segment: null });
  }

  return (
    <Dialog title={`Correct ${formatLesionName(lesion).toLowerCase()}`} onClose={selection.closeDialog}>
      <form class="stack" onSubmit={saveCorrections}>
        <LesionFields
          values={{ ...lesion, ...corrections }}
          onChange={(change) => setCorrections({ ...corrections, ...change })}
        />
        <div class="row">
          <button class="primary">Save</button>
          <button type="button" class="tertiary" hidden={lesion.Corrected.length === 0} onClick={clearCorrections}>
            Restore the measured values
          </button>
        </div>
      </form>
    </Dialog>
  );
}

/** Returns the lesions that `lesion` can be joined with: those from other series first, then the nearest first. */
function listJoinCandidates(review: Review, lesion: Lesion): Lesion[] {
  const computeSeparation = (other: Lesion): number =>
    Math.abs((other.DistanceFromAnusMm ?? 0) - (lesion.DistanceFromAnusMm ?? 0));
  const sharesSeries = (other: Lesion): boolean =>
    other.Sightings.some(({ Series }) => lesion.Sightings.some((observation) => observation.Series === Series));
  return review.Lesions.filter((other) => other.Id !== lesion.Id && other.Sightings.length > 0).sort(
    (a, b) => Number(sharesSeries(a)) - Number(sharesSeries(b)) || computeSeparation(a) - computeSeparation(b),
  );
}

function MatchDialog(props: Props): VNode {
  const { study, selection, lesion } = props;
  const otherLesions = listJoinCandidates(study.review, lesion);
  return (
    <Dialog title={`Match of ${formatLesionName(lesion).toLowerCase()}`} onClose={selection.closeDialog}>
      <p class="muted">
        {formatLesionSummary(lesion)}, {formatCm(lesion.DistanceFromAnusMm)} from the anus
      </p>
      {lesion.Sightings.length > 1 && (
        <button onClick={() => submitDialog(props, { Action: 'Split' })}>Split: these are different lesions</button>
      )}
      {otherLesions.length > 0 && <p>It is the same lesion as:</p>}
      {otherLesions.length === 0 && lesion.Sightings.length < 2 && <p>There is no other lesion to join it with.</p>}
      <div class="matches">
        {otherLesions.map((other) => (
          <button key={other.Id} onClick={() => submitDialog(props, { Action: 'Join', Other: other.Id })}>
            {other.Sightings[0].Files && (
              <img src={getFileUrl(study, `${other.Sightings[0].Files}-view.png`)} alt="" loading="lazy" />
            )}
            <span>
              {formatLesionName(other)}: {formatLesionSummary(other)}
              <br />
              <span class="muted">
                {other.Sightings.map((observation) => `${formatPosition(observation.Position)}, `)}
                {formatCm(other.DistanceFromAnusMm)} from the anus
              </span>
            </span>
          </button>
        ))}
      </div>
    </Dialog>
  );
}

/** Renders the dialog that `selection.dialog` names, if any. */
export function LesionDialog({ study, selection }: Omit<Props, 'lesion'>): VNode | null {
  if (!selection.dialog) return null;
  const DialogComponent = { reject: RejectDialog, correct: CorrectDialog, match: MatchDialog }[selection.dialog.kind];
  return <DialogComponent study={study} selection={selection} lesion={selection.dialog.lesion} />;
}
