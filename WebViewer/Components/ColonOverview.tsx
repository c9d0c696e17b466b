import './lesions.css';
import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { ColonFile } from '../Api/types.gen.ts';
import type { Camera } from '../Geometry/camera.ts';
import { layOutLabels } from '../Geometry/labelLayout.ts';
import { dot, findMinimum, type Vec2, type Vec3 } from '../Geometry/vector.ts';
import { findObservation, formatLesionName, formatLesionSummary, getLesionClass } from '../Model/lesion.ts';
import { getFileUrl, type Study } from '../Model/study.ts';
import type { LesionSelection } from '../Model/useLesionSelection.ts';
import { useSize } from './hooks.ts';

interface Props {
  study: Study;
  selection: LesionSelection;
  seriesIndex: number;
  colon: ColonFile;
  /** Receives the distance from the anus of the centerline point nearest to a click. */
  onPick: (distanceMm: number) => void;
  camera?: Camera;
}

const MARK_RADIUS_PIXELS = 8.5;
/** In mark radii. A value under 2 lets rings overlap, but leaves their numbers legible. */
const MIN_LABEL_DISTANCE_RADII = 1.6;

function projectToOverview({ Overview: { X, Y } }: ColonFile, point: Vec3): Vec2 {
  return [dot([X[0], X[1], X[2]], point) + X[3], dot([Y[0], Y[1], Y[2]], point) + Y[3]];
}

function CameraMarker({ colon, camera, size }: { colon: ColonFile; camera: Camera; size: number }): VNode {
  const [x, y] = projectToOverview(colon, camera.position);
  const [directionX, directionY] = projectToOverview(colon, camera.direction);
  const [originX, originY] = projectToOverview(colon, [0, 0, 0]);
  const degrees = (Math.atan2(directionY - originY, directionX - originX) * 180) / Math.PI;
  return (
    <path
      class="camera"
      d="M1.1 0L-.7 .7L-.3 0L-.7-.7Z"
      transform={`translate(${x} ${y}) rotate(${degrees}) scale(${size})`}
    />
  );
}

function OverviewMarks({ selection, seriesIndex, colon, radius }: Props & { radius: number }): VNode {
  const projectedLesions = selection.visibleLesions.flatMap((lesion) => {
    const observation = findObservation(lesion, seriesIndex);
    return observation ? [{ lesion, anchor: projectToOverview(colon, observation.Center) }] : [];
  });
  // Sigmoid loops overlap in this projection, so the numbered labels are moved apart.
  // Serializing makes the memo compare the anchors by value.
  const anchorsJson = JSON.stringify(
    projectedLesions.filter(({ lesion }) => lesion.Number !== null).map(({ anchor }) => anchor),
  );
  const labelPositions = useMemo(
    () => layOutLabels(JSON.parse(anchorsJson) as Vec2[], MIN_LABEL_DISTANCE_RADII * radius),
    [anchorsJson, radius],
  );
  const marks = projectedLesions.map(({ lesion, anchor }, index) => {
    const [x, y] = labelPositions.at(index) ?? anchor;
    function handleClick(event: Event): void {
      event.stopPropagation();
      selection.selectLesion(lesion.Id);
    }
    return (
      <g
        key={lesion.Id}
        class={`mark ${getLesionClass(lesion)}`}
        aria-current={lesion === selection.selectedLesion}
        onClick={handleClick}
      >
        <title>{`${formatLesionName(lesion)}: ${formatLesionSummary(lesion)}`}</title>
        <line x1={anchor[0]} y1={anchor[1]} x2={x} y2={y} />
        <circle cx={x} cy={y} r={lesion.Number === null ? radius / 2 : radius} />
        <text x={x} y={y} font-size={radius * 1.3}>
          {lesion.Number}
        </text>
      </g>
    );
  });
  return <>{marks.toReversed()}</>;
}

/** An anterior projection of the colon, with a ring on each lesion. */
export function ColonOverview(props: Props): VNode {
  const { study, seriesIndex, colon, onPick, camera } = props;
  const { Width: width, Height: height } = colon.Overview;
  const svg = useRef<SVGSVGElement>(null);
  const [displayedWidth, displayedHeight] = useSize(svg) ?? [width, height];
  const radius = MARK_RADIUS_PIXELS * Math.max(width / displayedWidth, height / displayedHeight);

  function handleClick(event: MouseEvent & { currentTarget: SVGSVGElement }): void {
    const screenToSvg = event.currentTarget.getScreenCTM()?.inverse();
    const click = new DOMPoint(event.clientX, event.clientY).matrixTransform(screenToSvg);
    const nearest = findMinimum(colon.Centreline, ({ Point }) => {
      const [x, y] = projectToOverview(colon, Point);
      return Math.hypot(x - click.x, y - click.y);
    });
    if (nearest) onPick(nearest.DistanceMm);
  }

  return (
    <svg
      ref={svg}
      class="overview"
      viewBox={`0 0 ${width} ${height}`}
      aria-label="Colon overview"
      onClick={handleClick}
    >
      <image href={getFileUrl(study, `files/${seriesIndex}/overview.png`)} width={width} height={height} />
      <OverviewMarks {...props} radius={radius} />
      {camera && <CameraMarker colon={colon} camera={camera} size={radius} />}
    </svg>
  );
}
