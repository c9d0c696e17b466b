import type { VNode } from 'preact';
import { HEIGHT_RANGE_MM } from '../Api/unfoldedFile.ts';
import { HEIGHT_COLORS } from './StripTiles.ts';
import type { Scrolling } from './useScrolling.ts';

/** In columns per second. A colon has about 14,000 columns. */
const SPEEDS = { Slow: 70, Medium: 140, Fast: 280 };

export interface UnfoldedOptions {
  columnsPerSecond: number;
  showsHeights: boolean;
  /** Only the current position is shown, at twice the size. */
  isEnlarged: boolean;
}

export const DEFAULT_OPTIONS: UnfoldedOptions = {
  columnsPerSecond: SPEEDS.Medium,
  showsHeights: false,
  isEnlarged: false,
};

interface Props {
  scrolling: Scrolling;
  maxPosition: number;
  options: UnfoldedOptions;
  canEnlarge: boolean;
  onChange: (changes: Partial<UnfoldedOptions>) => void;
}

function HeightLegend(): VNode {
  const stops = HEIGHT_COLORS.map((color) => `rgb(${color.join()})`).join();
  return (
    <span class="height-scale muted" title="Height above the surrounding wall">
      {String(HEIGHT_RANGE_MM[0]).replace('-', '−')}
      <i style={{ background: `linear-gradient(to right, ${stops})` }} />
      {HEIGHT_RANGE_MM[1]} mm
    </span>
  );
}

export function UnfoldedToolbar({ scrolling, maxPosition, options, canEnlarge, onChange }: Props): VNode {
  const { columnsPerSecond, showsHeights, isEnlarged } = options;
  return (
    <div class="controls">
      <button class="play" title="Scroll toward the cecum (Space)" onClick={scrolling.togglePlaying}>
        {scrolling.isPlaying ? 'Pause' : 'Scroll'}
      </button>
      <select
        aria-label="Scrolling speed"
        value={columnsPerSecond}
        onChange={(event) => onChange({ columnsPerSecond: Number(event.currentTarget.value) })}
      >
        {Object.entries(SPEEDS).map(([name, speed]) => (
          <option key={name} value={speed}>
            {name}
          </option>
        ))}
      </select>
      <input
        type="range"
        aria-label="Position along the unfolded colon"
        max={Math.ceil(maxPosition)}
        value={scrolling.position}
        onInput={(event) => scrolling.jumpTo(event.currentTarget.valueAsNumber)}
      />
      {showsHeights && <HeightLegend />}
      <button
        aria-pressed={showsHeights}
        title="Colour the wall by its height"
        onClick={() => onChange({ showsHeights: !showsHeights })}
      >
        Heights
      </button>
      {canEnlarge && (
        <button
          aria-pressed={isEnlarged}
          title="Show only the current position, at twice the size"
          onClick={() => onChange({ isEnlarged: !isEnlarged })}
        >
          Enlarge
        </button>
      )}
    </div>
  );
}
