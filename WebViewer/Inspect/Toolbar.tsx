import type { VNode } from 'preact';
import { useShortcuts } from '../Components/hooks.ts';
import { formatDate } from '../Model/format.ts';
import { formatSeriesName, getNextSeriesIndex, getViewableSeriesIndices } from '../Model/result.ts';
import { switchSeries } from '../Model/viewState.ts';
import { ButtonGroup, Select, type ToggleButton } from './controls.tsx';
import { LESION_PIXELS_PER_MM, SLAB_PRESETS, type Tool, WINDOW_PRESETS } from './displaySettings.ts';
import { LAYOUT_NAMES, type LayoutName } from './layouts.ts';
import { ToolStatus } from './ToolStatus.tsx';
import type { ComparisonChoice } from './useComparison.ts';
import type { Reading } from './useReading.ts';

const LAYOUT_TOOLTIPS: Record<LayoutName, string> = {
  Lesion: 'One position, with three planes, the 3D view and the height profile',
  '2D': 'Primary 2D reading',
  '3D': 'Primary 3D reading',
  Unfolded: 'The whole wall laid flat',
};

function createLayoutButtons({ layout, display, updateDisplay }: Reading): ToggleButton[] {
  return LAYOUT_NAMES.map((name, index) => ({
    label: name,
    key: String(index + 6),
    tooltip: LAYOUT_TOOLTIPS[name],
    pressed: layout.name === name,
    onClick: (): void => {
      layout.selectLayout(name);
      updateDisplay({ maximizedView: undefined, tool: display.tool === 'calipers' ? 'cursor' : display.tool });
    },
  }));
}

/** Chooses the series of the first side, and what is displayed beside it. */
function SeriesControls({ reading }: { reading: Reading }): VNode {
  const { study, isActive, comparison, isLinked } = reading;
  const [{ viewState, navigation, source, updateViewState }] = reading.scenes;
  const { seriesIndex } = viewState;
  const seriesIndices = [...new Set([...getViewableSeriesIndices(study.result), seriesIndex])].sort((a, b) => a - b);
  function selectSeries(index: number): void {
    if (index === comparison.choice) reading.swapSides();
    else if (index !== seriesIndex) updateViewState((state) => switchSeries(state, navigation, source.lesions, index));
  }
  useShortcuts(isActive, { o: () => selectSeries(getNextSeriesIndex(study.result, seriesIndex)) });
  const seriesButtons = seriesIndices.map((index): ToggleButton => ({
    label: formatSeriesName(study.result, index),
    tooltip: 'The same place in this series. Key: O',
    pressed: index === seriesIndex,
    onClick: () => selectSeries(index),
  }));
  const options: [string, ComparisonChoice | undefined][] = [
    ['Alone', undefined],
    ...seriesIndices
      .filter((index) => index !== seriesIndex)
      .map((index): [string, number] => [`With ${formatSeriesName(study.result, index).toLowerCase()}`, index]),
    ...study.review.Priors.map(({ Study, StudyDate }): [string, string] => [
      `With prior ${formatDate(StudyDate)}`,
      Study,
    ]),
  ];
  const linkButton: ToggleButton = {
    label: 'Link',
    key: 'K',
    tooltip: 'Move both sides together. Unlink, align one side, and link again to correct the match',
    pressed: isLinked && reading.scenes.length > 1,
    disabled: reading.scenes.length < 2,
    onClick: () => reading.setLinked(!isLinked),
  };
  return (
    <>
      <ButtonGroup buttons={seriesButtons} isActive={isActive} />
      {options.length > 1 && (
        <>
          <Select label="Compare" options={options} value={comparison.choice} onChange={comparison.selectComparison} />
          <ButtonGroup buttons={[linkButton]} isActive={isActive} />
        </>
      )}
    </>
  );
}

function createWindowButtons({ display, updateDisplay }: Reading): ToggleButton[] {
  return Object.entries(WINDOW_PRESETS).map(([label, windowLevel], index) => ({
    label,
    key: String(index + 1),
    tooltip: `Width ${windowLevel.width}, level ${windowLevel.level}`,
    pressed: display.windowLevel === windowLevel,
    onClick: () => updateDisplay({ windowLevel }),
  }));
}

function createDisplayButtons({ display, updateDisplay, scenes }: Reading): ToggleButton[] {
  const { cleansingEnabled, marksVisible, pixelsPerMm } = display;
  const canCleanse = scenes.some((scene) => scene.cleansing.value?.isEmpty === false);
  const cleansingError = scenes.find((scene) => scene.cleansing.error)?.cleansing.error;
  const disabledReason = scenes.some((scene) => scene.cleansing.value) ? 'No tagged fluid was found' : 'Not loaded';
  return [
    {
      label: 'Fit',
      key: '0',
      tooltip: 'The whole slice. Zoom with + and −',
      pressed: pixelsPerMm === undefined,
      onClick: () => updateDisplay({ pixelsPerMm: pixelsPerMm ? undefined : LESION_PIXELS_PER_MM }),
    },
    {
      label: 'Cleansing',
      key: 'E',
      tooltip: canCleanse ? 'Remove tagged fluid from the planes' : (cleansingError ?? disabledReason),
      pressed: cleansingEnabled && canCleanse,
      disabled: !canCleanse,
      onClick: () => updateDisplay({ cleansingEnabled: !cleansingEnabled }),
    },
    {
      label: 'Marks',
      key: 'H',
      tooltip: 'Rings, outlines and the crosshair',
      pressed: marksVisible,
      onClick: () => updateDisplay({ marksVisible: !marksVisible }),
    },
  ];
}

function createToolButtons({ display, updateDisplay, selection, navigateToTarget }: Reading): ToggleButton[] {
  const createToggle = (tool: Tool): Pick<ToggleButton, 'pressed' | 'onClick'> => ({
    pressed: display.tool === tool,
    onClick: () => updateDisplay({ tool: display.tool === tool ? 'cursor' : tool }),
  });
  const lesion = selection.selectedLesion;
  const calipersToggle = createToggle('calipers');
  return [
    { label: 'Ruler', key: 'L', tooltip: 'Drag in any view', ...createToggle('ruler') },
    {
      label: 'Calipers',
      key: 'V',
      tooltip: 'Adjust the diameter of the selected lesion, in views that face its long axis',
      pressed: calipersToggle.pressed,
      disabled:
        !calipersToggle.pressed && !lesion?.Sightings.some(({ Calipers, Series }) => Calipers && Series !== null),
      onClick: (): void => {
        calipersToggle.onClick();
        if (!calipersToggle.pressed) navigateToTarget({ lesion });
      },
    },
    { label: 'ROI', key: 'Z', tooltip: 'Drag a circle in a plane for its mean and deviation', ...createToggle('roi') },
    { label: 'Add polyp', key: 'D', tooltip: 'Click on it in any view', ...createToggle('add') },
  ];
}

export function Toolbar({ reading }: { reading: Reading }): VNode {
  const { isActive, display, updateDisplay } = reading;
  useShortcuts(isActive, { Escape: () => updateDisplay({ tool: 'cursor', maximizedView: undefined }) });
  return (
    <>
      <div class="toolbar" role="toolbar" aria-label="Display">
        <ButtonGroup buttons={createLayoutButtons(reading)} isActive={isActive} />
        <SeriesControls reading={reading} />
        <span class="align-end" />
        <ButtonGroup buttons={createWindowButtons(reading)} isActive={isActive} />
        <Select label="Slab" options={SLAB_PRESETS} value={display.slab} onChange={(slab) => updateDisplay({ slab })} />
      </div>
      <div class="toolbar tools" role="toolbar" aria-label="Tools">
        <ButtonGroup buttons={createToolButtons(reading)} isActive={isActive} />
        <ToolStatus reading={reading} />
        <span class="align-end" />
        <ButtonGroup buttons={createDisplayButtons(reading)} isActive={isActive} />
      </div>
    </>
  );
}
