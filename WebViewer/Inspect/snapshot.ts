/** Captures a pane as a JPEG for the report: its image, its annotations and its orientation labels. */

/** Dispatched on a canvas's container before a capture, because WebGL discards a frame once it has been displayed. */
export const REDRAW_EVENT = 'redraw';
const MAX_SIDE_PIXELS = 768;
/** The server's limit of 80 KiB, in Base64 characters. */
const MAX_ENCODED_LENGTH = Math.floor((80 * 1024) / 3) * 4;
const JPEG_QUALITIES = [0.92, 0.85, 0.75, 0.6, 0.4, 0.2];
/** An SVG image cannot use the page's style sheet, so these are copied to its elements. */
const COPIED_PROPERTIES = [
  ...['fill', 'stroke', 'stroke-width', 'stroke-dasharray', 'opacity', 'visibility', 'paint-order'],
  ...['font-family', 'font-size', 'font-weight', 'text-anchor', 'dominant-baseline'],
];

async function rasterizeOverlay(overlay: SVGSVGElement): Promise<HTMLImageElement> {
  const copy = overlay.cloneNode(true) as SVGSVGElement;
  const copiedElements = copy.querySelectorAll('*');
  overlay.querySelectorAll('*').forEach((element, index) => {
    const style = getComputedStyle(element);
    for (const name of COPIED_PROPERTIES) copiedElements[index].setAttribute(name, style.getPropertyValue(name));
  });
  copy.querySelectorAll('.crosshair').forEach((crosshair) => crosshair.remove());
  const { width, height } = overlay.getBoundingClientRect();
  copy.setAttribute('width', String(width));
  copy.setAttribute('height', String(height));
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  await image.decode();
  return image;
}

function drawLabels(context: CanvasRenderingContext2D, viewport: Element): void {
  const bounds = viewport.getBoundingClientRect();
  Object.assign(context, { fillStyle: '#e6e9ee', strokeStyle: '#000', lineWidth: 2.5, textBaseline: 'middle' });
  for (const label of viewport.querySelectorAll('.orientation-label, .caption.bottom > span, p.slice-gap')) {
    const { left, top, width, height } = label.getBoundingClientRect();
    const [x, y] = [left + width / 2 - bounds.left, top + height / 2 - bounds.top];
    const swatch = label.querySelector('i');
    Object.assign(context, { font: getComputedStyle(label).font, textAlign: 'center' });
    context.fillStyle = swatch ? getComputedStyle(swatch).backgroundColor : '#e6e9ee';
    context.strokeText(label.textContent, x, y);
    context.fillText(label.textContent, x, y);
  }
}

/** Returns the Base64 JPEG of the `.viewport` element `viewport`. */
export async function captureViewport(viewport: Element): Promise<string> {
  const { width, height } = viewport.getBoundingClientRect();
  const scale = Math.min(devicePixelRatio, MAX_SIDE_PIXELS / Math.max(width, height));
  const canvas = document.createElement('canvas');
  Object.assign(canvas, { width: Math.round(width * scale), height: Math.round(height * scale) });
  const context = canvas.getContext('2d')!;
  context.scale(scale, scale);
  viewport.querySelector('.canvas-container')!.dispatchEvent(new Event(REDRAW_EVENT));
  context.drawImage(viewport.querySelector('canvas')!, 0, 0, width, height);
  drawLabels(context, viewport);
  const overlay = viewport.querySelector<SVGSVGElement>('.overlay');
  if (overlay) context.drawImage(await rasterizeOverlay(overlay), 0, 0, width, height);
  for (const quality of JPEG_QUALITIES) {
    const encoded = canvas.toDataURL('image/jpeg', quality).split(',')[1];
    if (encoded.length <= MAX_ENCODED_LENGTH) return encoded;
  }
  throw new Error('The snapshot does not fit into 80 KiB. Use a smaller pane.');
}
