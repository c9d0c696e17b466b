// Playwright helpers for the tests that drive the viewer in Chromium. ../Integration/harness.mjs starts Orthanc.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import { waitUntil } from '../Integration/harness.mjs';
import { createPhantom } from '../Integration/phantoms.mjs';

/** This timeout only aborts a test that hangs. No test asserts a duration. */
const TIMEOUT_MS = Number(process.env.CTC_BROWSER_TIMEOUT_MS ?? 180_000);

/**
 * Launches Chromium as it runs on a PC without a GPU. `webGl` enables software-rendered WebGL. That is slow, so only
 * tests of the 3D view should set it.
 */
export function launchBrowser({ webGl = false } = {}) {
  return chromium.launch({
    executablePath: execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
    args: webGl ? ['--enable-unsafe-swiftshader', '--disable-gpu'] : ['--disable-3d-apis', '--disable-gpu'],
  });
}

/**
 * Opens a tab at `url`. `assertNoErrors` throws if the page has thrown an error, violated its Content Security Policy or
 * made a cross-origin request, which is blocked. `options` are Playwright's browser context options.
 */
export async function openPage(browser, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1366, height: 768 }, ...options });
  context.setDefaultTimeout(TIMEOUT_MS);
  const pageErrors = [];
  // Playwright sends every request to this process if the filter is a function, but not if it is a regular expression.
  await context.route(new RegExp(`^(?!${RegExp.escape(new URL(url).origin)}/)`), (route) => {
    pageErrors.push(`A request to ${route.request().url()}`);
    return route.abort();
  });
  const page = await context.newPage();
  page.on('pageerror', (error) => pageErrors.push(error.stack));
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && pageErrors.push(message.text()));
  await page.goto(url);
  return { page, assertNoErrors: () => assert.deepEqual(pageErrors.splice(0), []) };
}

/** Calls `runTest(page)` in a tab from openPage(), and closes it. */
export async function runInPage(browser, url, runTest, options) {
  const { page, assertNoErrors } = await openPage(browser, url, options);
  try {
    await runTest(page);
  } finally {
    await page.context().close();
    assertNoErrors();
  }
}

/** Creates a small phantom with the command-line `options`, uploads it, and waits for its analysis. */
export async function analyzePhantom(orthanc, ...options) {
  const { directory, groundTruth } = await createPhantom(...options);
  const id = await orthanc.uploadInstances(directory);
  return { id, groundTruth, result: await orthanc.waitForAnalysis(id) };
}

export const getStudyUrl = (orthanc, study) => `${orthanc.url}/ctc/app/#/studies/${study}`;

/** Locates the card of lesion `number`, or its list item if the inspector is open. */
export const locateCard = (page, number) => page.getByRole('article', { name: `Lesion ${number}`, exact: true });

export const locateButton = (scope, name) => scope.getByRole('button', { name, exact: true });

export const locatePane = (page, name) => page.getByRole('region', { name, exact: true });

/** Polls the review of `study` until `predicate` is true for it, and returns it. */
export function waitForReview(orthanc, study, predicate) {
  return waitUntil(`a review with ${predicate}`, async () => {
    const review = await orthanc.get(`/ctc/studies/${study}/review`);
    return predicate(review) && review;
  });
}
