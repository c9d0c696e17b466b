/** The browser's support for WebGL, which is probed once. */

/** The CPU rasterizers of Chromium, Mesa and Windows. Chromium does not always report one as a performance caveat. */
const SOFTWARE_RENDERER_PATTERN = /SwiftShader|llvmpipe|Basic Render/;
/** Null if there is no WebGL. */
let rendererName: string | null | undefined;

function getRendererName(): string | null {
  if (rendererName === undefined) {
    const gl = document.createElement('canvas').getContext('webgl2');
    const info = gl?.getExtension('WEBGL_debug_renderer_info');
    rendererName = gl && String(gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER));
  }
  return rendererName;
}

export function hasWebGl(): boolean {
  return getRendererName() !== null;
}

export function isWebGlEmulated(): boolean {
  return SOFTWARE_RENDERER_PATTERN.test(getRendererName() ?? '');
}
