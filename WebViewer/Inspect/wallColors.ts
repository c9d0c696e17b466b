/** The vertex colors of the endoluminal view. */
import vtkColorTransferFunction from '@kitware/vtk.js/Rendering/Core/ColorTransferFunction';
import type { Volume } from '../Api/volume.ts';
import type { Mesh } from '../Api/wallMesh.ts';
import { addScaled, type Vec3 } from '../Geometry/vector.ts';
import { createVolumeSampler, NO_DATA_HU } from '../Model/reslice.ts';

/** Red, green and blue, from 0 to 255. */
type Color = [number, number, number];

const MUCOSA_COLOR: Color = [226, 148, 126];
/** Wall under tagged fluid is slightly more yellow, because cleansing artifacts there can mimic or hide a polyp. */
const SUBMERGED_MUCOSA_COLOR: Color = [230, 162, 126];
const UNTAGGED_FLUID_COLOR: Color = [140, 180, 220];
const TAGGED_FLUID_COLOR: Color = [232, 226, 196];
const NO_DATA_COLOR: Color = [90, 90, 90];
const SEEN_COLOR: Color = [110, 200, 150];
const SEEN_OPACITY = 0.6;
const COAT_COLOR: Color = [255, 205, 60];
const MIN_TAGGED_HU = 200;
const MAX_GAS_HU = -400;

/** The conventional colors of translucency rendering. Each applies over its range, and blends into the next. */
const ATTENUATION_BANDS: { name: string; rangeHu: [number, number]; color: Color }[] = [
  { name: 'gas', rangeHu: [-1024, MAX_GAS_HU], color: [70, 110, 230] },
  { name: 'fat', rangeHu: [-250, -50], color: [80, 190, 100] },
  { name: 'soft tissue', rangeHu: [0, 120], color: [230, 70, 60] },
  { name: 'tagged', rangeHu: [MIN_TAGGED_HU, 3071], color: [255, 255, 255] },
];
/** These depths lie below the blurred gas-tissue edge, and within a polyp of 6 mm. */
const SAMPLE_DEPTHS_MM = [2, 3, 4];
/** A coat is tagging at one of these depths, which straddle the cleansed surface, with gas at COAT_GAS_DEPTH_MM. */
const COAT_DEPTHS_MM = [-1, 0, 1];
const COAT_GAS_DEPTH_MM = -4;
export const ATTENUATION_LEGEND = [...ATTENUATION_BANDS, { name: 'coat', color: COAT_COLOR }];

const transferFunction = vtkColorTransferFunction.newInstance();
for (const { rangeHu, color } of ATTENUATION_BANDS)
  for (const hu of rangeHu) transferFunction.addRGBPoint(hu, color[0] / 255, color[1] / 255, color[2] / 255);

function createAttenuationColoring({ points, normals }: Mesh, volume: Volume): (vertex: number) => Color {
  const sampleVolume = createVolumeSampler(volume);
  const readVector = (array: Float32Array, offset: number): Vec3 => [
    array[offset],
    array[offset + 1],
    array[offset + 2],
  ];
  const rgb = [0, 0, 0];
  return (vertex) => {
    const [point, normal] = [readVector(points, 3 * vertex), readVector(normals, 3 * vertex)];
    const sampleAtDepth = (depthMm: number): number => sampleVolume(addScaled(point, normal, -depthMm));
    const samples = SAMPLE_DEPTHS_MM.map(sampleAtDepth);
    if (samples.includes(NO_DATA_HU)) return NO_DATA_COLOR;
    const meanHu = samples.reduce((sum, hu) => sum + hu) / samples.length;
    const isCoated =
      COAT_DEPTHS_MM.some((depthMm) => sampleAtDepth(depthMm) > MIN_TAGGED_HU) &&
      sampleAtDepth(COAT_GAS_DEPTH_MM) < MAX_GAS_HU;
    if (isCoated && meanHu < MIN_TAGGED_HU) return COAT_COLOR;
    transferFunction.getColor(meanHu, rgb);
    return [255 * rgb[0], 255 * rgb[1], 255 * rgb[2]];
  };
}

export interface ColorOptions {
  /** `mesh` is the surface of tagged fluid, and not wall. */
  isTaggedFluid?: boolean;
  /** If given, the wall is colored by the attenuation under it. */
  volume?: Volume;
  /** If given, the vertices with a nonzero element are tinted. */
  seenMask?: Uint8Array;
}

/** Returns three bytes for each vertex of `mesh`. */
export function computeVertexColors(mesh: Mesh, { isTaggedFluid, volume, seenMask }: ColorOptions): Uint8Array {
  const colors = new Uint8Array(mesh.points.length);
  const getWallColor = volume
    ? createAttenuationColoring(mesh, volume)
    : (vertex: number): Color => (mesh.submerged[vertex] ? SUBMERGED_MUCOSA_COLOR : MUCOSA_COLOR);
  for (let vertex = 0; vertex < mesh.submerged.length; vertex++) {
    const fluidColor = isTaggedFluid
      ? TAGGED_FLUID_COLOR
      : mesh.untaggedFluid[vertex]
        ? UNTAGGED_FLUID_COLOR
        : undefined;
    const color = fluidColor ?? getWallColor(vertex);
    const opacity = !fluidColor && seenMask?.[vertex] ? SEEN_OPACITY : 0;
    for (let channel = 0; channel < 3; channel++)
      colors[3 * vertex + channel] = color[channel] + opacity * (SEEN_COLOR[channel] - color[channel]);
  }
  return colors;
}
