import './profile.css';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { HeightMap } from '../Api/types.gen.ts';
import type { Vec2 } from '../Geometry/vector.ts';
import { formatMm } from '../Model/format.ts';
import { computeHeightProfile } from '../Model/heightProfile.ts';
import { formatLesionName } from '../Model/lesion.ts';
import { getFileUrl, type StudyFiles } from '../Model/study.ts';
import { trackGesture } from '../Components/pointer.ts';
import type { Mark } from './useMarks.ts';

function ProfilePlot({ map, degrees }: { map: HeightMap; degrees: number }): VNode {
  const { samples, necks, tip } = useMemo(() => computeHeightProfile(map, degrees), [map, degrees]);
  const baselineMm = (necks[0][1] + necks[1][1]) / 2;
  const sideMm = map.SideMm;
  // Both axes are in mm at the same scale, so that the profile is not distorted.
  const plotHeightMm = Math.max(0.5 * sideMm, 1.5 * (tip[1] - baselineMm));
  const transformToSvg = ([distanceMm, heightMm]: Vec2): Vec2 => [distanceMm, baselineMm - heightMm];
  const gridSpacingMm = sideMm > 50 ? 10 : 5;
  const gridOffsetsMm = Array.from({ length: 21 }, (_, i) => (i - 10) * gridSpacingMm);
  const extentMm = 4 * sideMm;
  const gridPath = gridOffsetsMm.map(
    (offset) => `M${offset},${-extentMm}V${extentMm}M${-extentMm},${offset}H${extentMm}`,
  );
  function renderMarker(point: Vec2, className: string): VNode {
    const [x, y] = transformToSvg(point);
    return <circle class={className} cx={x} cy={y} r={sideMm / 70} />;
  }
  const curve = samples.map(transformToSvg).join('L');
  return (
    <figure>
      <svg viewBox={`${-sideMm / 2} ${-0.78 * plotHeightMm} ${sideMm} ${plotHeightMm}`}>
        <path class="grid" d={gridPath.join('')} />
        <path class="tissue" d={`M${samples[0][0]},${extentMm}L${curve}V${extentMm}`} />
        <path class="surface-line" d={`M${curve}`} />
        {renderMarker(tip, 'tip')}
        {renderMarker(necks[0], 'neck')}
        {renderMarker(necks[1], 'neck')}
      </svg>
      <span class="muted">Grid {gridSpacingMm} mm</span>
      <figcaption>
        This cut: {formatMm(tip[1] - baselineMm)} high, {formatMm(necks[1][0] - necks[0][0])} wide
      </figcaption>
    </figure>
  );
}

/** The height map of `mark`, and its cross-section through the tip at an angle that the reader chooses. */
export function HeightProfileView({ study, mark }: { study: StudyFiles; mark?: Mark }): VNode {
  const [degrees, setDegrees] = useState(0);
  const map = mark?.finding?.HeightMap;
  if (!map && mark?.observation.Files) return <p class="placeholder">Loading…</p>;
  if (!map) return <p class="placeholder">Select a measured lesion in this position to see its height profile.</p>;
  const sideMm = map.SideMm;
  const halfSideMm = sideMm / 2;
  const [tipU, tipV] = map.Tip;

  function handlePointerDown(event: PointerEvent & { currentTarget: SVGSVGElement }): void {
    const { width, height } = event.currentTarget.getBoundingClientRect();
    const mmPerPixel = sideMm / Math.min(width, height);
    function rotateProfile([x, y]: Vec2): void {
      const radians = Math.atan2((height / 2 - y) * mmPerPixel - tipV, (x - width / 2) * mmPerPixel - tipU);
      setDegrees(Math.round((radians * 180) / Math.PI + 180) % 180);
    }
    trackGesture(event, { onDrag: rotateProfile, onClick: rotateProfile });
  }

  return (
    <div class="profile">
      <p>
        {formatLesionName(mark.lesion).toLowerCase()}, cut at {degrees}°
      </p>
      <svg
        class="height-map"
        viewBox={`${-halfSideMm} ${-halfSideMm} ${sideMm} ${sideMm}`}
        onPointerDown={handlePointerDown}
      >
        <image
          href={getFileUrl(study, `${mark.observation.Files}-height.png`)}
          x={-halfSideMm}
          y={-halfSideMm}
          width={sideMm}
          height={sideMm}
        />
        <path d={`M${-halfSideMm},0H${halfSideMm}`} transform={`translate(${tipU} ${-tipV}) rotate(${-degrees})`} />
      </svg>
      <input
        type="range"
        aria-label="Direction of the profile"
        max={179}
        value={degrees}
        onInput={(event) => setDegrees(event.currentTarget.valueAsNumber)}
      />
      <ProfilePlot map={map} degrees={degrees} />
    </div>
  );
}
