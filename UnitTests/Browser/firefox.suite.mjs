// A smoke test in Firefox.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { waitUntil } from '../Integration/harness.mjs';
import { getStudyUrl } from './browser.mjs';
import { launchFirefox } from './firefox.mjs';
import { convertHuToGray, findPolyp, orthanc, scans, study } from './inspector.mjs';
import { assertNear } from './pixels.mjs';

/** The scale of the planes at a lesion. */
const PIXELS_PER_MM = 3;

/** Runs in the browser. Returns the position of the selected mark in each axial plane, and the gray level there. */
function readAxialMarks() {
  if (document.querySelector('.plane :is(.load-status, progress)')) return [];
  return [...document.querySelectorAll('.axial .mark[aria-current=true] circle')].map((ring) => {
    const canvas = ring.closest('.viewport').querySelector('canvas');
    const [x, y] = [ring.cx.baseVal.value, ring.cy.baseVal.value];
    const { left, top } = canvas.getBoundingClientRect();
    return {
      position: [left + x, top + y].map(Math.round),
      gray: canvas.getContext('2d').getImageData(x, y, 1, 1).data[0],
    };
  });
}

test('Firefox shows the cards, a lesion in both positions, and a measurement', async (t) => {
  const firefox = await launchFirefox(t);
  const waitForText = (selector) =>
    waitUntil(selector, () =>
      firefox.evaluateFunction((query) => document.querySelector(query)?.textContent, selector),
    );
  await firefox.openUrl(`${getStudyUrl(orthanc, study.id)}?lesion=${findPolyp('Descending', 0).lesion.Id}`);
  assert.match(await waitForText('.card[aria-current=true]'), /sessile, descending/);

  await firefox.pressKey('i');
  await waitForText('.inspector');
  await firefox.pressKey('7');
  const marks = await waitUntil('both positions', async () => {
    const axialMarks = await firefox.evaluateFunction(readAxialMarks);
    return axialMarks.length === 2 && axialMarks;
  });
  for (const [series, { gray }] of marks.entries())
    assertNear(
      gray,
      convertHuToGray(scans[series].sampleHu(findPolyp('Descending', series).center)),
      10,
      'The gray level',
    );

  const [x, y] = marks[0].position;
  await firefox.pressKey('l');
  await firefox.dragMouse([x, y], [x + 10 * PIXELS_PER_MM, y]);
  assert.equal(await waitForText('.axial .ruler text'), '10.0 mm');
  assert.deepEqual(firefox.pageErrors, []);
});
