import type { VNode } from 'preact';
import { Dialog } from '../Components/Dialog.tsx';

const SHORTCUT_DESCRIPTIONS = {
  Everywhere: {
    'F I S': 'Findings, inspect, report and sign',
    'N P': 'Next or previous lesion',
    A: 'Accept',
    R: 'Reject, then F, S, V, T or O for the reason',
    U: 'Undo the last action; with Shift, redo it',
    C: 'Correct size, shape or segment',
    J: 'Join or split a match',
    M: 'Show hidden marks; then unmarked candidates',
  },
  Inspect: {
    '↑ ↓': 'Scroll the plane under the pointer',
    '1 2 3': 'Polyp, soft-tissue or lung window',
    '+ - 0': 'Zoom in, out, or to the whole slice',
    '6 7 8 9': 'Lesion, 2D, 3D or unfolded layout',
    K: 'Link or unlink the two sides',
    O: 'The same place in the other position',
    E: 'Cleansing on or off',
    H: 'Hide outlines and marks',
    'L V Z D': 'Ruler, calipers, ROI; add a polyp',
    'B G': 'Bookmark; snapshot for the report',
    Space: 'Fly or stop',
    '← →': 'Step towards the rectum or the cecum',
    T: 'Turn round',
    'W Y Q': 'In 3D: wide view, attenuation, fluid',
    X: 'Enlarge the view under the pointer',
  },
};

export function ShortcutsDialog({ onClose }: { onClose: () => void }): VNode {
  return (
    <Dialog title="Keys" onClose={onClose}>
      <div class="shortcuts">
        {Object.entries(SHORTCUT_DESCRIPTIONS).map(([scope, descriptions]) => (
          <table key={scope}>
            <caption>{scope}</caption>
            {Object.entries(descriptions).map(([keys, description]) => (
              <tr key={keys}>
                <th>
                  {keys.split(' ').map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </th>
                <td>{description}</td>
              </tr>
            ))}
          </table>
        ))}
      </div>
      <p class="muted">
        In a plane: the wheel scrolls, with Ctrl it zooms; the right button sets the window; the middle button, or the
        left with Shift, pans. In 3D: drag to look around, and click the wall to find it in the planes.
      </p>
    </Dialog>
  );
}
