/** Regenerates the manual's screenshots from a phantom. After a release build: node Resources/screenshot.ts */
import path from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { getStudyUrl, launchBrowser, locateCard, runInPage } from '../UnitTests/Browser/browser.mjs';
import { createTemporaryDirectory, ENGINE, Orthanc, ROOT, runProgram } from '../UnitTests/Integration/harness.mjs';

const POLYPS = ['sigmoid:pedunculated:13', 'ascending:sessile:11', 'transverse:sessile:8'];
/** The fly-through is pictured this far before the selected lesion. */
const APPROACH_MM = 35;

async function saveScreenshot(page: Page, name: string): Promise<void> {
  await page.screenshot({ path: path.join(ROOT, `Docs/${name}.png`) });
}

/** Waits until `selector` matches and every pane has loaded, and saves the inspector as Docs/`name`.png. */
async function saveInspector(page: Page, selector: string, name: string): Promise<void> {
  await page.locator(selector).last().waitFor({ state: 'attached' });
  await page.locator('.endoluminal [aria-busy=false]').last().waitFor();
  await page.locator('.pane :is(.load-status, progress, .placeholder)').first().waitFor({ state: 'detached' });
  await saveScreenshot(page, name);
}

async function takeScreenshots(page: Page): Promise<void> {
  await page.locator('.overview').last().waitFor();
  await page.keyboard.press('a');
  await (locateCard(page, 1) as Locator).getByText('Accepted').waitFor();
  await page.waitForLoadState('networkidle');
  await saveScreenshot(page, 'findings');

  await page.keyboard.press('i');
  await saveInspector(page, '.axial [aria-current=true] .contour', 'screenshot');
  await page.keyboard.press('v');
  await saveInspector(page, '.endoluminal .ruler', 'calipers');
  await page.keyboard.press('9');
  await saveInspector(page, '.position + .position .strip', 'unfolded');

  await page.keyboard.press('8');
  const slider = page.getByLabel('Distance from the anus');
  await slider.fill(String(Number(await slider.inputValue()) - APPROACH_MM));
  await saveInspector(page, '.side + .side .endoluminal .overlay', 'side-by-side');
}

const directory = createTemporaryDirectory();
await runProgram(ENGINE, ['phantom', directory, ...POLYPS.map((polyp) => `--polyp=${polyp}`)]);
const [orthanc, browser] = [await Orthanc.start(), await launchBrowser({ webGl: true })];
try {
  const study = (await orthanc.uploadInstances(directory)) as string;
  await orthanc.waitForAnalysis(study);
  await runInPage(browser, getStudyUrl(orthanc, study), takeScreenshots, { viewport: { width: 1440, height: 810 } });
} finally {
  await Promise.all([browser.close(), orthanc.kill()]);
}
