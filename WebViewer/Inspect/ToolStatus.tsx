import type { VNode } from 'preact';
import type { Lesion, Measurement } from '../Api/types.gen.ts';
import type { Severity } from '../Components/Notice.tsx';
import { computeDistance, interpolatePoints, type Vec3 } from '../Geometry/vector.ts';
import type { LineSegment } from '../Model/calipers.ts';
import { formatMm } from '../Model/format.ts';
import { findLesionAtPoint, formatLesionName, formatLesionSummary } from '../Model/lesion.ts';
import { isAnalysisPending } from '../Model/result.ts';
import type { Tool } from './displaySettings.ts';
import type { Reading } from './useReading.ts';
import type { Scene } from './useScene.ts';

const TOOL_HINTS: Record<Tool, string | undefined> = {
  cursor: undefined,
  ruler: undefined,
  calipers: 'Drag an end of the calipers; the wheel turns the plane',
  roi: 'Drag from the centre of the circle, in a plane',
  add: 'Click on the polyp to measure it',
};

/** Buttons that apply the length of `ruler` to the lesion at its midpoint, or to a new lesion there. */
function RulerActions({ scene, ruler }: { scene: Scene; ruler: LineSegment }): VNode {
  const {
    selection,
    viewState: { seriesIndex },
  } = scene;
  const isCalipers = scene.display.tool === 'calipers';
  const diameterMm = Number(computeDistance(ruler.from, ruler.to).toFixed(1));
  const midpoint = interpolatePoints(ruler.from, ruler.to, 0.5);
  const nearbyLesion = isCalipers
    ? selection.selectedLesion
    : findLesionAtPoint(selection.visibleLesions, seriesIndex, midpoint);
  const isInsideLesion =
    isCalipers || findLesionAtPoint(selection.visibleLesions, seriesIndex, midpoint, 0) !== undefined;

  function correctDiameter(lesion: Lesion): void {
    selection.updateLesion(lesion, { Action: 'Correct', DiameterMm: diameterMm });
    if (!isCalipers) scene.setDrawing(undefined);
  }
  function addMeasuredLesion(): void {
    scene.addLesion(midpoint, diameterMm);
    scene.setDrawing(undefined);
  }
  return (
    <>
      {nearbyLesion?.DiameterMm === diameterMm && (
        <span class="badge success">{`${formatLesionName(nearbyLesion)} is ${formatMm(diameterMm)}`}</span>
      )}
      {nearbyLesion && nearbyLesion.DiameterMm !== diameterMm && (
        <button class="primary" onClick={() => correctDiameter(nearbyLesion)}>
          {`Set ${formatLesionName(nearbyLesion).toLowerCase()} to ${formatMm(diameterMm)}`}
        </button>
      )}
      {!isInsideLesion && (
        <button class="primary" onClick={addMeasuredLesion}>
          {nearbyLesion ? 'Add as new' : `Add a lesion of ${formatMm(diameterMm)} here`}
        </button>
      )}
    </>
  );
}

/** Describes what a click at `point` measured, with the buttons that accept or discard it. */
function MeasurementActions({
  scene,
  point,
  measurement,
}: {
  scene: Scene;
  point: Vec3;
  measurement: Measurement;
}): VNode {
  const { selection, study } = scene;
  const lesion = study.review.Lesions.find(({ Id }) => Id === measurement.Lesion);
  const isRejected = lesion?.Decision === 'Rejected';
  const description = [
    lesion && lesion.Number !== null && `${formatLesionName(lesion)}:`,
    formatLesionSummary(lesion ?? { ...measurement, Segment: measurement.Segment ?? 'Unknown' }),
    measurement.CutOff && '(cut off)',
    isRejected && `(rejected: ${lesion.Reason?.toLowerCase()})`,
    lesion?.Decision === 'Accepted' && '(accepted)',
  ];

  function acceptMeasurement(): void {
    if (!lesion) return scene.addLesion(point);
    selection.updateLesion(lesion, { Action: 'Accept' });
    selection.selectLesion(lesion.Id);
    scene.updateDisplay({ tool: 'cursor' });
  }
  return (
    <>
      <StatusText severity={isRejected ? 'warning' : 'info'} text={description.filter(Boolean).join(' ')} />
      {lesion?.Decision !== 'Accepted' && (
        <button class="primary" onClick={acceptMeasurement}>
          {isRejected ? 'Reverse the rejection' : 'Confirm'}
        </button>
      )}
      <button onClick={scene.discardClick}>Discard</button>
    </>
  );
}

/** Returns the progress or the offers of the tool in `scene`. An offer exists only while its measurement is on screen. */
function renderToolState(scene: Scene): VNode | undefined {
  const { isAdding, click, drawing, drawingTimeMs, display, isMeasurementOnScreen, source } = scene;
  if (isAdding) return <span class="badge info">Adding…</span>;
  if (click?.error)
    return <StatusText severity="warning" text={`${click.error} The ruler can add a lesion anywhere.`} />;
  if (click && !click.measurement) return <span class="badge info">Measuring…</span>;
  if (!isMeasurementOnScreen || source.isPrior) return undefined;
  if (click?.measurement)
    return <MeasurementActions scene={scene} point={click.point} measurement={click.measurement} />;
  const isRuler = drawing && drawingTimeMs !== undefined && display.tool !== 'roi';
  return isRuler ? <RulerActions scene={scene} ruler={drawing} /> : undefined;
}

function StatusText({ severity, text }: { severity: Severity; text: string }): VNode {
  return (
    <span class={`badge ${severity}`} title={text}>
      {text}
    </span>
  );
}

/** Shows the state or the instructions of the current tool, or else what limits the display. */
export function ToolStatus({ reading: { scenes, display, study } }: { reading: Reading }): VNode | null {
  const latestFirst = scenes.toSorted((a, b) => (b.drawingTimeMs ?? 0) - (a.drawingTimeMs ?? 0));
  const toolState = latestFirst.map(renderToolState).find(Boolean);
  if (toolState) return toolState;
  const hint = TOOL_HINTS[display.tool];
  if (hint) return <StatusText severity="info" text={hint} />;
  if (isAnalysisPending(study.result.Study.Status))
    return <StatusText severity="info" text="The study is being analysed…" />;
  const error = scenes.map((scene) => scene.cleansing.error).find(Boolean);
  if (error) return <StatusText severity="error" text={`No cleansing. ${error}`} />;
  const warning = scenes.map((scene) => scene.viewState.registrationWarning).find(Boolean);
  return warning ? <StatusText severity={scenes.length > 1 ? 'info' : 'warning'} text={warning} /> : null;
}
