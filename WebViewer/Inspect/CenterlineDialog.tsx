/** Corrections of the centerline. Each applies at the cursor, and makes the plugin analyze the study again. */
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type CenterlineCorrection, type CorrectionKind, Segment } from '../Api/types.gen.ts';
import { Dialog } from '../Components/Dialog.tsx';
import { findNearestCenterlinePoint } from '../Model/centerline.ts';
import { formatCm, formatPosition } from '../Model/format.ts';
import { formatSeriesName } from '../Model/result.ts';
import type { Reading } from './useReading.ts';

interface Props {
  reading: Reading;
  onClose: () => void;
}

/** The rectum starts at the anus, so its boundary cannot move. */
const MOVABLE_SEGMENTS = Object.values(Segment).filter((segment) => segment !== 'Rectum' && segment !== 'Unknown');

function formatCorrection({ Kind, Segment: segment, Position }: CenterlineCorrection): string {
  const descriptions: Record<CorrectionKind, string> = {
    Exclude: 'bowel excluded',
    Include: 'piece reconnected',
    Boundary: `start of the ${segment?.toLowerCase()} moved`,
  };
  return `${formatPosition(Position)}: ${descriptions[Kind]}`;
}

function CorrectionItem({ reading, onClose, correction }: Props & { correction: CenterlineCorrection }): VNode {
  const { Id, Series, Point } = correction;
  function showCorrection(): void {
    if (Series !== null) reading.navigateToTarget({ seriesIndex: Series, point: Point });
    onClose();
  }
  return (
    <li class="row">
      {formatCorrection(correction)}
      <button class="tertiary align-end" disabled={Series === null} onClick={showCorrection}>
        Show
      </button>
      <button onClick={() => void reading.study.submitAction({ Action: 'RemoveAnnotation', Annotation: Id })}>
        Remove
      </button>
    </li>
  );
}

export function CenterlineDialog(props: Props): VNode {
  const { reading, onClose } = props;
  const { study } = reading;
  const {
    viewState: { cursor, seriesIndex },
    navigation,
  } = reading.currentScene;
  const nearest = cursor && findNearestCenterlinePoint(navigation.getCenterline(seriesIndex), cursor);
  const [segment, setSegment] = useState<Segment>(
    MOVABLE_SEGMENTS.find((name) => name === nearest?.Segment) ?? 'Sigmoid',
  );
  function addCorrection(Kind: CorrectionKind): void {
    const action = { Action: 'AddCenterlineCorrection', Series: seriesIndex, Kind, Point: cursor! } as const;
    void study.submitAction(Kind === 'Boundary' ? { ...action, Segment: segment } : action);
    onClose();
  }
  const location = nearest
    ? `near the centreline, ${formatCm(nearest.DistanceMm)} from the anus`
    : 'off the centreline';
  return (
    <Dialog title="Correct the centreline" onClose={onClose}>
      <p class="muted">
        {cursor
          ? `${formatSeriesName(study.result, seriesIndex)}: the crosshair is ${location}.`
          : 'Click on the bowel in a plane first.'}{' '}
        A correction applies there. The study is then analysed again, and your decisions are kept.
      </p>
      <div class="correction-actions">
        <button disabled={!cursor} onClick={() => addCorrection('Exclude')}>
          Exclude
        </button>
        <span>This is small bowel or stomach.</span>
        <button disabled={!cursor} onClick={() => addCorrection('Include')}>
          Reconnect
        </button>
        <span>This is colon that the centreline misses.</span>
        <button disabled={!nearest} onClick={() => addCorrection('Boundary')}>
          Move boundary
        </button>
        <label>
          Seen from the anus, this is the start of{' '}
          <select value={segment} onChange={(event) => setSegment(event.currentTarget.value as Segment)}>
            {MOVABLE_SEGMENTS.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
      </div>
      <ul class="correction-list">
        {study.review.CenterlineCorrections.map((correction) => (
          <CorrectionItem key={correction.Id} {...props} correction={correction} />
        ))}
      </ul>
    </Dialog>
  );
}
