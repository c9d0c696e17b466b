/** The arrangements of the inspector's panes. The browser remembers the reader's choices in localStorage. */
import { useState } from 'preact/hooks';

export const VIEW_NAMES = [
  'Axial',
  'Coronal',
  'Sagittal',
  'Cross-section',
  'Long axis',
  'En face',
  'Endoluminal',
  'Height profile',
] as const;
export type ViewName = (typeof VIEW_NAMES)[number] | 'Unfolded';

export interface Layout {
  /** The views of each side. The first is the largest. */
  views: ViewName[];
  /** True if a second series is displayed beside the first. Undefined if the layout has no room for one. */
  isPaired?: boolean;
}

const DEFAULT_LAYOUTS = {
  Lesion: { views: ['Axial', 'Endoluminal', 'Coronal', 'Sagittal', 'Height profile'] },
  '2D': { views: ['Axial', 'Coronal', 'Endoluminal'], isPaired: true },
  '3D': { views: ['Endoluminal', 'Axial', 'Cross-section'], isPaired: true },
  Unfolded: { views: ['Unfolded', 'Endoluminal', 'Axial'] },
} satisfies Record<string, Layout>;
export type LayoutName = keyof typeof DEFAULT_LAYOUTS;
export const LAYOUT_NAMES = Object.keys(DEFAULT_LAYOUTS) as LayoutName[];

/** These replace the views of any layout while the calipers are in use, and for a series that was not analyzed. */
export const CALIPER_VIEWS: ViewName[] = ['Long axis', 'Endoluminal', 'En face'];
export const ORTHOGONAL_VIEWS: ViewName[] = ['Axial', 'Coronal', 'Sagittal'];

interface Preferences {
  name: LayoutName;
  layouts: Record<LayoutName, Layout>;
}

export interface LayoutState extends Layout {
  name: LayoutName;
  selectLayout: (name: LayoutName) => void;
  /** Shows `view` in the pane of `replacedView`. If another pane shows `view`, the two are swapped. */
  replaceView: (replacedView: ViewName, view: ViewName) => void;
  /** Pairing changes to the 2D layout if the current one has no room for a second series. */
  setPaired: (isPaired: boolean) => void;
}

const STORAGE_KEY = 'ctc-layouts';

/** Takes the valid parts of `stored`, which another version of the page may have written. */
function restoreLayout(defaultLayout: Layout, stored?: Partial<Layout>): Layout {
  const views = [...new Set(stored?.views)];
  const isValid = (view: ViewName, index: number): boolean =>
    defaultLayout.views[index] === 'Unfolded' ? view === 'Unfolded' : VIEW_NAMES.some((name) => name === view);
  return {
    views: views.length === defaultLayout.views.length && views.every(isValid) ? views : defaultLayout.views,
    isPaired: defaultLayout.isPaired && stored?.isPaired !== false,
  };
}

function loadPreferences(): Preferences {
  try {
    const stored = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? '{}') as Partial<Preferences>;
    const entries = LAYOUT_NAMES.map((name) => [name, restoreLayout(DEFAULT_LAYOUTS[name], stored.layouts?.[name])]);
    const layouts = Object.fromEntries(entries) as Preferences['layouts'];
    return { name: LAYOUT_NAMES.find((name) => name === stored.name) ?? 'Lesion', layouts };
  } catch {
    return { name: 'Lesion', layouts: DEFAULT_LAYOUTS };
  }
}

export function useLayout(): LayoutState {
  const [{ name, layouts }, setPreferences] = useState(loadPreferences);
  const layout = layouts[name];

  function updateLayout(newName: LayoutName, changes: Partial<Layout> = {}): void {
    const preferences = { name: newName, layouts: { ...layouts, [newName]: { ...layouts[newName], ...changes } } };
    setPreferences(preferences);
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify(preferences));
    } catch {
      // The layout then lasts until the study is closed.
    }
  }
  function replaceView(replacedView: ViewName, view: ViewName): void {
    const views = layout.views.map((item) => (item === replacedView ? view : item === view ? replacedView : item));
    updateLayout(name, { views });
  }
  function setPaired(isPaired: boolean): void {
    if (layout.isPaired !== undefined) updateLayout(name, { isPaired });
    else if (isPaired) updateLayout('2D', { isPaired });
  }
  return { ...layout, name, selectLayout: updateLayout, replaceView, setPaired };
}
