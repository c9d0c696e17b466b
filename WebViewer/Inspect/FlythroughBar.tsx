/** The controls of the fly-through, which the planes follow as a cine along the lumen, and of the 3D rendering. */
import type { VNode } from 'preact';
import { useShortcuts } from '../Components/hooks.ts';
import { VIEW_ANGLE_DEGREES, WIDE_VIEW_ANGLE_DEGREES } from '../Geometry/camera.ts';
import { getCenterlineLength } from '../Model/centerline.ts';
import type { Heading } from '../Model/flightCamera.ts';
import { CENTERLINE_STEP_MM, moveAlongCenterline } from '../Model/viewState.ts';
import { ButtonGroup, Select, type ToggleButton } from './controls.tsx';
import { SPEEDS_MM_PER_SECOND } from './useFlythrough.ts';
import type { Reading } from './useReading.ts';
import { hasWebGl } from './webGl.ts';

function createRenderingButtons({ display, updateDisplay, scenes }: Reading): ToggleButton[] {
  const { isAttenuationShown, isWallCleansed, viewAngleDegrees } = display;
  const isWide = viewAngleDegrees === WIDE_VIEW_ANGLE_DEGREES;
  const disabled = !hasWebGl() || !scenes.some((scene) => scene.viewNames.includes('Endoluminal'));
  return [
    {
      label: 'Wide',
      key: 'W',
      tooltip: `A field of view of ${WIDE_VIEW_ANGLE_DEGREES}° instead of ${VIEW_ANGLE_DEGREES}°`,
      pressed: isWide,
      disabled,
      onClick: () => updateDisplay({ viewAngleDegrees: isWide ? VIEW_ANGLE_DEGREES : WIDE_VIEW_ANGLE_DEGREES }),
    },
    {
      label: 'Attenuation',
      key: 'Y',
      tooltip: 'Colour the wall by what lies 2 to 4 mm under it',
      pressed: isAttenuationShown,
      disabled,
      onClick: () => updateDisplay({ isAttenuationShown: !isAttenuationShown }),
    },
    {
      label: 'Fluid',
      key: 'Q',
      tooltip: 'Show the tagged fluid in 3D, as without cleansing',
      pressed: !isWallCleansed,
      disabled: disabled || scenes.every((scene) => scene.cleansing.value?.isEmpty),
      onClick: () => updateDisplay({ isWallCleansed: !isWallCleansed }),
    },
  ];
}

export function FlythroughBar({ reading }: { reading: Reading }): VNode | null {
  const { flythrough, isActive } = reading;
  const { viewState, navigation, updateViewState } = reading.activeScene;
  const lengthMm = getCenterlineLength(navigation.getCenterline(viewState.seriesIndex));
  function moveCamera(heading: Heading, stepMm: number = 0): void {
    updateViewState((state) => moveAlongCenterline(state, navigation, state.distanceMm + heading * stepMm, heading));
  }
  function togglePlayback(heading: Heading): void {
    moveCamera(heading);
    flythrough.setPlaying(!flythrough.isPlaying || heading !== viewState.heading);
  }
  useShortcuts(isActive && lengthMm > 0, {
    ' ': () => togglePlayback(viewState.heading),
    t: () => moveCamera(-viewState.heading as Heading),
    ArrowLeft: () => moveCamera(-1, CENTERLINE_STEP_MM),
    ArrowRight: () => moveCamera(1, CENTERLINE_STEP_MM),
  });
  if (!reading.scenes.some(({ source, viewState: { seriesIndex } }) => source.colons?.has(seriesIndex))) return null;
  const renderPlayButton = (heading: Heading, label: string): VNode => (
    <button
      title="Key: Space"
      aria-pressed={flythrough.isPlaying && viewState.heading === heading}
      disabled={lengthMm === 0}
      onClick={() => togglePlayback(heading)}
    >
      {label}
    </button>
  );
  // The unfolded view has its own slider, and needs the height. The keys of the hidden buttons still apply.
  return (
    <div class="toolbar flythrough-controls" hidden={reading.activeScene.viewNames.includes('Unfolded')}>
      {renderPlayButton(-1, '‹ To rectum')}
      <input
        type="range"
        aria-label="Distance from the anus"
        max={Math.round(lengthMm)}
        value={viewState.distanceMm}
        onInput={({ currentTarget: { valueAsNumber } }) =>
          updateViewState((state) => moveAlongCenterline(state, navigation, valueAsNumber))
        }
      />
      {renderPlayButton(1, 'To cecum ›')}
      <Select
        label="Speed"
        options={Object.entries(SPEEDS_MM_PER_SECOND)}
        value={flythrough.speedMmPerSecond}
        onChange={flythrough.setSpeed}
      />
      <ButtonGroup buttons={createRenderingButtons(reading)} isActive={isActive} />
    </div>
  );
}
