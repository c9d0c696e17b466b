import '@kitware/vtk.js/Rendering/OpenGL/Actor';
import '@kitware/vtk.js/Rendering/OpenGL/Camera';
import '@kitware/vtk.js/Rendering/OpenGL/PolyDataMapper';
import '@kitware/vtk.js/Rendering/OpenGL/Renderer';
import vtkDataArray from '@kitware/vtk.js/Common/Core/DataArray';
import vtkPolyData from '@kitware/vtk.js/Common/DataModel/PolyData';
import vtkActor from '@kitware/vtk.js/Rendering/Core/Actor';
import vtkMapper from '@kitware/vtk.js/Rendering/Core/Mapper';
import vtkRenderer from '@kitware/vtk.js/Rendering/Core/Renderer';
import vtkRenderWindow from '@kitware/vtk.js/Rendering/Core/RenderWindow';
import vtkOpenGLRenderWindow from '@kitware/vtk.js/Rendering/OpenGL/RenderWindow';
import type { Mesh, MeshBlock } from '../Api/wallMesh.ts';
import { type Camera, VIEW_ANGLE_DEGREES } from '../Geometry/camera.ts';
import { AMBIENT_FRACTION } from '../Geometry/lighting.ts';
import { addScaled, computeDistance, type Vec2 } from '../Geometry/vector.ts';
import { filterBlocksInView, MAX_VIEW_DISTANCE_MM } from '../Model/viewBlocks.ts';
import { isWebGlEmulated } from './webGl.ts';

/** computeBrightness() with a specular highlight. VTK's headlight is directional, and does not fade. */
const LIGHTING_SHADER = {
  shaderType: 'Fragment',
  originalValue: '//VTK::Light::Impl',
  replacementValue: `
    float lambert = max(0.0, dot(normalVCVSOutput, -normalize(vertexVC.xyz)));
    float falloff = 1.0 - smoothstep(0.0, ${MAX_VIEW_DISTANCE_MM}.0, length(vertexVC.xyz));
    gl_FragData[0] = vec4(falloff * (diffuseColor * mix(${AMBIENT_FRACTION}, 1.0, lambert) + 0.14 * pow(lambert, 60.0)), 1.0);`,
  replaceFirst: false,
};

export interface WallStyle {
  /** Returns three bytes for each vertex of `block`. */
  computeColors: (block: MeshBlock) => Uint8Array;
  /** These are also drawn from behind, because the camera may be under the level of the fluid. */
  fluidBlocks: Set<MeshBlock>;
}

/** A larger batch would more often be drawn for the sake of one block. */
const MAX_BATCH_BLOCKS = 6;

/** Blocks that came into view in one frame. They share an actor, which takes longer to set up than a block's mesh. */
interface Batch {
  blocks: MeshBlock[];
  actor: vtkActor;
  polyData: vtkPolyData;
  /** The style of the current colors. */
  style?: WallStyle;
}

function concatenateArrays<T extends Float32Array | Uint8Array | Uint32Array>(
  ArrayType: new (length: number) => T,
  arrays: ArrayLike<number>[],
): T {
  const result = new ArrayType(arrays.reduce((total, { length }) => total + length, 0));
  let offset = 0;
  for (const array of arrays) {
    result.set(array, offset);
    offset += array.length;
  }
  return result;
}

/** Returns the cell array of `meshes`, whose vertices are concatenated. */
function concatenateTriangles(meshes: Mesh[]): Uint32Array {
  const cells = concatenateArrays(
    Uint32Array,
    meshes.map(({ triangles }) => triangles),
  );
  let [offset, firstVertex] = [0, 0];
  for (const { triangles, points } of meshes) {
    for (const end = offset + triangles.length; offset < end; offset++)
      if (offset % 4 > 0) cells[offset] += firstVertex;
    firstVertex += points.length / 3;
  }
  return cells;
}

function createBatch(blocks: MeshBlock[], isTwoSided: boolean): Batch {
  const meshes = blocks.map((block) => block.getMesh());
  const [points, normals] = (['points', 'normals'] as const).map((name) =>
    concatenateArrays(
      Float32Array,
      meshes.map((mesh) => mesh[name]),
    ),
  );
  const polyData = vtkPolyData.newInstance();
  polyData.getPoints().setData(points, 3);
  polyData.getPolys().setData(concatenateTriangles(meshes));
  polyData
    .getPointData()
    .setNormals(vtkDataArray.newInstance({ name: 'normals', numberOfComponents: 3, values: normals }));
  const mapper = vtkMapper.newInstance();
  mapper.setInputData(polyData);
  mapper.setViewSpecificProperties({ OpenGL: { ShaderReplacements: [LIGHTING_SHADER] } });
  const actor = vtkActor.newInstance();
  actor.setMapper(mapper);
  actor.getProperty().setBackfaceCulling(!isTwoSided);
  return { blocks, actor, polyData };
}

/** Unchanged `colors` are not uploaded again. */
function setColors({ polyData }: Batch, colors: Uint8Array): void {
  const pointData = polyData.getPointData();
  const previous = pointData.getScalars()?.getData();
  if (previous && colors.every((value, index) => value === previous[index])) return;
  pointData.setScalars(vtkDataArray.newInstance({ name: 'colors', numberOfComponents: 3, values: colors }));
  polyData.modified();
}

/** Draws the colon wall near a camera with vtk.js. */
export class WallRenderer {
  private readonly renderWindow = vtkRenderWindow.newInstance();
  private readonly renderer = vtkRenderer.newInstance({ background: [0, 0, 0] });
  private readonly view = vtkOpenGLRenderWindow.newInstance();
  private readonly batches = new Set<Batch>();

  constructor(element: HTMLElement) {
    this.renderWindow.addRenderer(this.renderer);
    this.renderWindow.addView(this.view);
    this.view.setContainer(element);
    // The first call sets the context's options. Without a GPU, multisampling takes much of a frame's time.
    if (isWebGlEmulated()) this.view.getCanvas()!.getContext('webgl2', { antialias: false });
  }

  /** Releases the batches without any of `blocks`, and shows those with any of `blocksInView`. */
  private updateBatches(blocks: MeshBlock[], blocksInView: MeshBlock[], style: WallStyle): void {
    for (const batch of this.batches) {
      if (batch.blocks.some((block) => blocks.includes(block))) continue;
      this.renderer.removeActor(batch.actor);
      this.batches.delete(batch);
    }
    const batchedBlocks = new Set([...this.batches].flatMap((batch) => batch.blocks));
    for (const isFluid of [false, true]) {
      const newBlocks = blocksInView.filter(
        (block) => !batchedBlocks.has(block) && style.fluidBlocks.has(block) === isFluid,
      );
      while (newBlocks.length > 0) {
        const batch = createBatch(newBlocks.splice(0, MAX_BATCH_BLOCKS), isFluid);
        this.batches.add(batch);
        this.renderer.addActor(batch.actor);
      }
    }
    for (const batch of this.batches) {
      const isInView = batch.blocks.some((block) => blocksInView.includes(block));
      batch.actor.setVisibility(isInView);
      if (!isInView || batch.style === style) continue;
      batch.style = style;
      setColors(batch, concatenateArrays(Uint8Array, batch.blocks.map(style.computeColors)));
    }
  }

  /** Draws `blocks`, the result of filterBlocksInRange(). */
  drawBlocks(blocks: MeshBlock[], camera: Camera, size: Vec2, style: WallStyle): void {
    const { position, direction, up, viewAngleDegrees = VIEW_ANGLE_DEGREES } = camera;
    const [width, height] = size;
    // With the near wall first, the depth test saves shading what lies behind it.
    const blocksInView = filterBlocksInView(blocks, camera, size).sort(
      (a, b) => computeDistance(a.center, position) - computeDistance(b.center, position),
    );
    this.updateBatches(blocks, blocksInView, style);
    const vtkCamera = this.renderer.getActiveCamera();
    vtkCamera.setPosition(...position);
    vtkCamera.setFocalPoint(...addScaled(position, direction, 10));
    vtkCamera.setViewUp(...up);
    vtkCamera.setViewAngle(viewAngleDegrees);
    vtkCamera.setUseHorizontalViewAngle(width < height);
    vtkCamera.setClippingRange(0.3, MAX_VIEW_DISTANCE_MM);
    this.view.setSize(Math.round(width), Math.round(height));
    this.redrawFrame();
  }

  redrawFrame(): void {
    this.view.traverseAllPasses();
  }

  releaseResources(): void {
    this.view.delete();
  }
}
