import { useMemo } from 'preact/hooks';
import { waitForUrgentTasks } from '../Api/downloadPriority.ts';
import { getBytes, HttpError } from '../Api/http.ts';
import { WallLoader } from '../Api/WallLoader.ts';
import { type MeshBlock, parseWallMesh } from '../Api/wallMesh.ts';
import { useAsyncValue } from '../Components/hooks.ts';
import { hasWebGl } from './webGl.ts';

export interface Wall {
  /** Undefined if the series has no wall. */
  loader?: WallLoader;
  /** Undefined until all of wall.bin has loaded. */
  blocks?: MeshBlock[];
  error?: string;
  retryLoad: () => void;
  /** The surface of the tagged fluid. Undefined unless the 3D view shows the colon without cleansing. */
  fluidBlocks?: MeshBlock[];
  fluidError?: string;
}

const HTTP_NOT_FOUND = 404;

function loadFluidMesh(path: string): Promise<MeshBlock[]> {
  return getBytes(path).then(parseWallMesh, (error: unknown) => {
    const isAbsent = error instanceof HttpError && error.status === HTTP_NOT_FOUND;
    throw isAbsent ? new Error('Analyse the study again to see the fluid.') : error;
  });
}

/** Loads the meshes of a series if `isDisplayed`. `getSeriesPath` returns undefined if the series has no files. */
export function useWall(
  getSeriesPath: (file: string) => string | undefined,
  isDisplayed: boolean,
  isCleansed: boolean,
): Wall {
  const isNeeded = isDisplayed && hasWebGl();
  const path = getSeriesPath('wall.bin');
  const loader = useMemo(() => (path === undefined ? undefined : new WallLoader(path)), [path]);
  // Without the table, the view waits for the whole file, which reports the errors.
  useAsyncValue(isNeeded && !loader?.blocks ? path : undefined, () => loader!.loadTable());
  const wall = useAsyncValue(isNeeded ? path : undefined, () =>
    waitForUrgentTasks().then(() => loader!.loadAllBlocks()),
  );
  const fluid = useAsyncValue(isNeeded && !isCleansed ? getSeriesPath('fluid.bin') : undefined, loadFluidMesh);
  return {
    loader,
    blocks: isNeeded && loader?.isComplete ? loader.blocks : undefined,
    error: wall.error,
    retryLoad: wall.reloadValue,
    fluidBlocks: fluid.value,
    fluidError: fluid.error,
  };
}
