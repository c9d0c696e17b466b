// The exports of a scan whose matrix and pixel spacing change from its lower part to its upper part.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { computeCentroid, computeDistance, findNearestItem } from './geometry.mjs';
import { createTemporaryDirectory, ENGINE, listDicomFiles, runProgram } from './harness.mjs';
import { createPhantom } from './phantoms.mjs';
import * as tools from './third-party-tools.mjs';

test('the Segmentation has each polyp at its location, and references the image of each plane', async () => {
  const options = ['--positions=supine', '--study-uid=1.2.3'];
  const [coarse, fine] = [await createPhantom(...options), await createPhantom(...options, '--pixel=1.2')];
  const { Polyps, SeriesInstanceUID } = coarse.groundTruth.Series[0];
  // The boundary lies between the lowest polyp and the highest.
  const heightsMm = Polyps.map(({ Center }) => Center[2]);
  const boundaryMm = (Math.min(...heightsMm) + Math.max(...heightsMm)) / 2;
  const readImages = ({ directory }) => listDicomFiles(directory).map((file) => ({ file, ...tools.readDicom(file) }));
  const lower = readImages(coarse).filter((image) => image.ImagePositionPatient[2] < boundaryMm);
  const upper = readImages(fine).filter((image) => image.ImagePositionPatient[2] >= boundaryMm);
  assert.notEqual(lower[0].Rows, upper[0].Rows);
  const edits = [`SeriesInstanceUID=${SeriesInstanceUID}`, `FrameOfReferenceUID=${lower[0].FrameOfReferenceUID}`];
  await runProgram('dcmodify', ['-nb', ...edits.flatMap((edit) => ['-m', edit]), ...upper.map(({ file }) => file)]);

  const [images, outputDirectory] = [[...lower, ...upper], createTemporaryDirectory()];
  await runProgram(ENGINE, ['analyze', ...images.map(({ file }) => file), '--output', outputDirectory, '--export=seg']);
  const segFile = path.join(outputDirectory, '1.2.3/0/polyps-seg.dcm');
  await tools.assertConformsToIod(segFile, 'Segmentation');
  const frames = tools.unpackSegmentationFrames(tools.readDicom(segFile));
  for (const { source, origin } of frames)
    assert.equal(origin[2], images.find((image) => image.SOPInstanceUID === source).ImagePositionPatient[2]);
  const centroids = [...Map.groupBy(frames, ({ segment }) => segment).values()].map((segmentFrames) =>
    computeCentroid(segmentFrames.flatMap(({ points }) => points)),
  );
  for (const { Center } of Polyps) {
    const nearest = findNearestItem(centroids, Center, (centroid) => centroid);
    assert.ok(computeDistance(nearest, Center) < 1.5, `${nearest}, expected ${Center}`);
  }
});
