import { connectionEvents } from '../Api/http.ts';

/** Requests each HTML or SVG image that failed to load again once Orthanc is reachable, which a browser does not do. */
export function reloadImagesAfterOutages(): void {
  const failedImages = new Set<Element>();
  // The error event of an image does not bubble, so it is captured.
  document.addEventListener('error', ({ target }) => failedImages.add(target as Element), true);
  connectionEvents.addEventListener('reconnect', () => {
    for (const image of failedImages) {
      const attribute = image instanceof SVGImageElement ? 'href' : 'src';
      const url = image.getAttribute(attribute);
      if (url && image.isConnected) image.setAttribute(attribute, url);
    }
    failedImages.clear();
  });
}
