// Enforces the viewer's layers. `npm run lint` applies it, also to type-only and dynamic imports.
import type { IConfiguration } from 'dependency-cruiser';

/** Each directory of WebViewer may import only from itself and from the directories before it. */
const LAYERS = [
  'Geometry',
  'Api',
  'Model',
  'Components',
  'Worklist',
  'Findings',
  'Coverage',
  'Unfolded',
  'Inspect',
  'Report',
  'Study',
];

export default {
  forbidden: [
    { name: 'no-import-cycle', severity: 'error', from: {}, to: { circular: true } },
    ...LAYERS.map((layer, index) => ({
      name: `layer-order-${layer}`,
      severity: 'error' as const,
      from: { path: `^WebViewer/${layer}/` },
      to: { path: '^WebViewer/', pathNot: `^WebViewer/(${LAYERS.slice(0, index + 1).join('|')})/` },
    })),
    {
      name: 'directory-missing-from-layers',
      severity: 'error',
      from: {},
      to: { path: '^WebViewer/[^/]+/', pathNot: `^WebViewer/(${LAYERS.join('|')})/` },
    },
  ],
  options: { includeOnly: '^WebViewer/', tsPreCompilationDeps: true },
} satisfies IConfiguration;
