// Third-party readers and validators for the files that the engine writes.
import { buildSync } from 'esbuild';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import zlib from 'node:zlib';
import { createTemporaryDirectory, ROOT, runProgram } from './harness.mjs';

/** Bundles these packages with esbuild, because they target bundlers and Node.js cannot import them directly. */
function loadPackages() {
  const contents = `
    export { adaptersSR } from '@cornerstonejs/adapters';
    export { metaData } from '@cornerstonejs/core';
    export { data as dcmjs } from 'dcmjs';
    export { default as vtkPLYReader } from '@kitware/vtk.js/IO/Geometry/PLYReader';`;
  const outfile = path.join(createTemporaryDirectory(), 'packages.cjs');
  // @cornerstonejs/adapters imports @babel/runtime, but declares a dependency only on @babel/runtime-corejs2.
  const alias = { '@babel/runtime': '@babel/runtime-corejs2' };
  buildSync({ stdin: { contents, resolveDir: ROOT }, alias, bundle: true, format: 'cjs', outfile, logLevel: 'error' });
  globalThis.self ??= globalThis;
  return createRequire(import.meta.url)(outfile);
}

const { adaptersSR, dcmjs, metaData, vtkPLYReader } = loadPackages();

const readArrayBuffer = (file) => new Uint8Array(fs.readFileSync(file)).buffer;

export const readDicom = (file) =>
  dcmjs.DicomMetaDictionary.naturalizeDataset(dcmjs.DicomMessage.readFile(readArrayBuffer(file)).dict);

/** Asserts that dciodvfy identifies `file` as `iodName` with no error, and that DCMTK reads an SR without errors. */
export async function assertConformsToIod(file, iodName) {
  const { stderr } = await runProgram('dciodvfy', [file]);
  assert.match(stderr, new RegExp(`^${iodName}$`, 'm'));
  assert.doesNotMatch(stderr, /Error/);
  if (iodName.endsWith('SR'))
    assert.doesNotMatch((await runProgram('dsrdump', [file])).stderr, /^[EF]:|absent|empty|violates/m);
}

/** Returns the Length annotations that Cornerstone reads from the SR `file`. `images` are datasets from readDicom. */
export function readLengthAnnotations(file, images) {
  const imagesByUid = new Map(images.map((image) => [image.SOPInstanceUID, image]));
  const getMetadata = (type, uid) => {
    const image = type === 'imagePlaneModule' ? imagesByUid.get(uid) : undefined;
    return (
      image && {
        frameOfReferenceUID: image.FrameOfReferenceUID,
        imagePositionPatient: image.ImagePositionPatient,
        rowCosines: image.ImageOrientationPatient.slice(0, 3),
        columnCosines: image.ImageOrientationPatient.slice(3),
        rowPixelSpacing: image.PixelSpacing[0],
        columnPixelSpacing: image.PixelSpacing[1],
      }
    );
  };
  metaData.addProvider(getMetadata);
  const imageIds = Object.fromEntries([...imagesByUid.keys()].map((uid) => [`${uid}:1`, uid]));
  const state = adaptersSR.Cornerstone3D.MeasurementReport.generateToolState(readDicom(file), imageIds, metaData);
  metaData.removeProvider(getMetadata);
  assert.deepEqual(Object.keys(state), ['Length']);
  return state.Length.map(({ annotation: { data }, sopInstanceUid, findingSites, TrackingUniqueIdentifier }) => ({
    label: data.label,
    endpoints: data.handles.points.map((point) => [...point]),
    lengthMm: Object.values(data.cachedStats)[0].length,
    series: imagesByUid.get(sopInstanceUid).SeriesInstanceUID,
    site: findingSites[0]?.CodeMeaning,
    uid: TrackingUniqueIdentifier,
  }));
}

/** Unpacks the frames of the Segmentation `seg` with dcmjs. Each has the centers of its nonzero pixels, in mm. */
export function unpackSegmentationFrames(seg) {
  const bits = dcmjs.BitArray.unpack(seg.PixelData[0]);
  const [{ PlaneOrientationSequence, PixelMeasuresSequence }] = seg.SharedFunctionalGroupsSequence;
  const axes = PlaneOrientationSequence.ImageOrientationPatient;
  const [rowSpacing, columnSpacing] = PixelMeasuresSequence.PixelSpacing;
  const size = seg.Rows * seg.Columns;
  return seg.PerFrameFunctionalGroupsSequence.map((frame, index) => {
    const origin = frame.PlanePositionSequence.ImagePositionPatient;
    const points = [];
    bits.subarray(index * size, (index + 1) * size).forEach((bit, pixel) => {
      const [x, y] = [(pixel % seg.Columns) * columnSpacing, Math.floor(pixel / seg.Columns) * rowSpacing];
      if (bit) points.push(origin.map((mm, axis) => mm + x * axes[axis] + y * axes[3 + axis]));
    });
    const source = frame.DerivationImageSequence.SourceImageSequence.ReferencedSOPInstanceUID;
    return { segment: frame.SegmentIdentificationSequence.ReferencedSegmentNumber, origin, source, points };
  });
}

/** Returns the voxel centers of each label in the NIfTI `file`, in LPS mm, using the geometry that nifti_tool reads. */
export async function readNiftiLabels(file) {
  assert.match((await runProgram('nifti_tool', ['-check_hdr', '-infiles', file])).stdout, /IS GOOD/);
  const fields = ['nx', 'ny', 'nz', 'datatype', 'iname_offset', 'qto_xyz', 'sto_xyz'].flatMap((field) => [
    '-field',
    field,
  ]);
  const { stdout } = await runProgram('nifti_tool', ['-disp_nim', '-quiet', ...fields, '-infiles', file]);
  const [nx, ny, nz, datatype, offset, ...matrices] = stdout.trim().split(/\s+/).map(Number);
  const [qformMatrix, sformMatrix] = [matrices.slice(0, 16), matrices.slice(16)];
  assert.ok(
    sformMatrix.length === 16 && sformMatrix.every((value, index) => Math.abs(value - qformMatrix[index]) < 1e-4),
  );
  const voxels = new Uint16Array(new Uint8Array(zlib.gunzipSync(fs.readFileSync(file))).buffer, offset);
  const UINT16 = 512;
  assert.deepEqual([datatype, voxels.length], [UINT16, nx * ny * nz]);
  const labels = [];
  voxels.forEach((label, index) => {
    if (label === 0) return;
    const voxelIndex = [index % nx, Math.floor(index / nx) % ny, Math.floor(index / nx / ny), 1];
    const [r, a, s] = [0, 4, 8].map((row) =>
      voxelIndex.reduce((sum, value, i) => sum + value * sformMatrix[row + i], 0),
    );
    (labels[label] ??= []).push([-r, -a, s]);
  });
  return { labels, voxelMm3: sformMatrix[0] * sformMatrix[5] * sformMatrix[10] };
}

export function readPly(file) {
  const reader = vtkPLYReader.newInstance();
  reader.parseAsArrayBuffer(readArrayBuffer(file));
  const mesh = reader.getOutputData();
  const splitIntoTuples = (values, size) =>
    Array.from({ length: values.length / size }, (_, index) => [...values.subarray(index * size, (index + 1) * size)]);
  return {
    points: splitIntoTuples(mesh.getPoints().getData(), 3),
    normals: splitIntoTuples(mesh.getPointData().getNormals().getData(), 3),
    triangles: splitIntoTuples(mesh.getPolys().getData(), 4).map((cell) => cell.slice(1)),
  };
}
