// The plugin's routes for the viewer. Volumes are read with the viewer's decoder.
import assert from 'node:assert/strict';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { VolumeLoader } from '../../WebViewer/Api/volume.ts';
import { WallLoader } from '../../WebViewer/Api/WallLoader.ts';
import { parseWallMesh } from '../../WebViewer/Api/wallMesh.ts';
import { listDicomFiles, Orthanc, runProgram } from '../Integration/harness.mjs';
import { createPhantom } from '../Integration/phantoms.mjs';
import { assertNear, readSeries } from './pixels.mjs';

describe('the viewer’s routes', () => {
  let orthanc;
  before(async () => {
    orthanc = await Orthanc.start();
    globalThis.location = new URL('/ctc/app/', orthanc.url);
  });
  after(() => orthanc.kill());

  /** Returns the complete volume, with the index of the slice that arrived first. */
  async function downloadVolume(study, seriesIndex, request = {}) {
    let volume, firstSliceIndex;
    await new VolumeLoader(`studies/${study}/volumes/${seriesIndex}`).loadSlices(request, (partialVolume) => {
      volume = partialVolume;
      firstSliceIndex ??= partialVolume.sliceStates.indexOf('loaded');
    });
    return { ...volume, firstSliceIndex };
  }

  test('a decubitus series arrives in patient coordinates, with the requested slice first', async () => {
    const study = await orthanc.uploadInstances(
      (await createPhantom('--positions', 'rightdecubitus', '--noise', '80')).directory,
    );
    const scan = await readSeries(orthanc, (await orthanc.waitForAnalysis(study)).Series[0].ID);
    const { grid, hu, imageNumbers, firstSliceIndex } = await downloadVolume(study, 0, {
      firstZMm: scan.slices[7].origin[2],
    });
    assert.equal(firstSliceIndex, 7);
    assert.deepEqual(
      [...imageNumbers],
      scan.slices.map((slice) => slice.number),
    );
    const [nx, ny, nz] = grid.size;
    for (let index = 0; index < hu.length; index += 97) {
      const voxel = [index % nx, Math.floor(index / nx) % ny, Math.floor(index / nx / ny)];
      if (voxel.some((coordinate, axis) => coordinate === 0 || coordinate === [nx, ny, nz][axis] - 1)) continue;
      const point = voxel.map((coordinate, axis) => grid.origin[axis] + coordinate * grid.spacing[axis]);
      assertNear(hu[index], Math.max(scan.sampleHu(point), -1024), 0.5, `The value at ${point}`);
    }
  });

  describe('partial downloads', () => {
    let study;
    before(async () => {
      study = await orthanc.uploadInstances((await createPhantom('--positions', 'supine')).directory);
      await orthanc.waitForAnalysis(study);
    });

    test('single slices and the whole stream fill one volume', async () => {
      const expected = await downloadVolume(study, 0);
      const loader = new VolumeLoader(`studies/${study}/volumes/0`);
      const { origin, spacing } = expected.grid;
      for (const index of [3.45, 20.55, 3])
        await loader.loadSlices({ firstZMm: origin[2] + index * spacing[2], sliceCount: 1 });
      const { volume } = loader;
      const loadedIndices = volume.sliceStates.flatMap((state, z) => (state === 'loaded' ? [z] : []));
      assert.deepEqual([loadedIndices, volume.loadedSliceCount], [[3, 21], 2]);
      await loader.loadSlices({});
      assert.equal(volume.loadedSliceCount, expected.expectedSliceCount);
      assert.deepEqual(volume.hu, expected.hu);
    });

    test('blocks of the wall that load by range equal those of the whole file', async () => {
      const path = `studies/${study}/files/0/wall.bin?v=1`;
      const expectedBlocks = parseWallMesh(await (await orthanc.fetch(`/ctc/${path}`)).arrayBuffer());
      const loader = new WallLoader(path);
      await loader.loadTable();
      const { blocks } = loader;
      const isRequested = (_, index) => index % 4 > 1;
      const listMeshes = (list) => list.map((block) => block.getMesh());
      await loader.loadBlocks(blocks.filter(isRequested));
      assert.deepEqual(
        blocks.map((block) => loader.hasBlock(block)),
        expectedBlocks.map(isRequested),
      );
      assert.deepEqual(listMeshes(blocks.filter(isRequested)), listMeshes(expectedBlocks.filter(isRequested)));
      await loader.loadAllBlocks();
      assert.equal(loader.blocks, blocks);
      assert.deepEqual(listMeshes(blocks), listMeshes(expectedBlocks));
    });
  });

  test('two scans under one series UID each give their own images', async () => {
    const { directory, groundTruth } = await createPhantom();
    const uid = groundTruth.Series[0].SeriesInstanceUID;
    await runProgram('dcmodify', [
      '-nb',
      '-m',
      `SeriesInstanceUID=${uid}`,
      ...listDicomFiles(path.join(directory, 'prone')),
    ]);
    const study = await orthanc.uploadInstances(directory);
    const { Series } = await orthanc.waitForAnalysis(study);
    assert.notDeepEqual(Series[0].Geometry.Origin, Series[1].Geometry.Origin);
    for (const [seriesIndex, { Geometry }] of Series.entries()) {
      const { grid } = await downloadVolume(study, seriesIndex);
      for (const axis of [0, 1, 2]) assertNear(grid.origin[axis], Geometry.Origin[axis], 0.06);
    }
    await assert.rejects(downloadVolume(study, 2), /no such series/);
  });

  test('a series too thick to analyze can still be viewed', async () => {
    const study = await orthanc.uploadInstances(
      (await createPhantom('--positions', 'supine', '--step', '6', '--thickness', '6')).directory,
    );
    assert.notEqual((await orthanc.waitForAnalysis(study)).Status, 'Analyzed');
    const { grid, sliceStates } = await downloadVolume(study, 0);
    assert.equal(grid.spacing[2], 6);
    assert.deepEqual(new Set(sliceStates), new Set(['loaded']));
  });

  test('the page forbids cross-origin and inline scripts, and its scripts are cached as immutable', async () => {
    const page = await orthanc.fetch('/ctc/app/');
    assert.match(page.headers.get('content-security-policy'), /^default-src 'self';(?!.*unsafe)/);
    const script = await orthanc.fetch(`/ctc/app/${/src="(.*?\.js)"/.exec(await page.text())[1]}`);
    assert.match(script.headers.get('cache-control'), /immutable/);
    assert.equal((await orthanc.fetch('/ctc/app/absent.js')).status, 404);
  });
});
