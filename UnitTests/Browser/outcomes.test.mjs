// Tests a lesion's qualifiers, the history, the colonoscopy form and the audit page in Chromium.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Orthanc } from '../Integration/harness.mjs';
import { Reader } from '../Integration/reader.mjs';
import {
  analyzePhantom,
  getStudyUrl,
  launchBrowser,
  locateButton,
  locateCard,
  locatePane,
  runInPage,
  waitForReview,
} from './browser.mjs';

test('a reader qualifies a lesion, records the colonoscopy and finds it in the audit', async (t) => {
  const orthanc = await Orthanc.startForTest(t, {
    AuthenticationEnabled: true,
    RegisteredUsers: { '<b>ann': 'secret' },
  });
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const { id, groundTruth, result } = await analyzePhantom(orthanc, '--positions', 'supine');
  const reader = new Reader(orthanc, id, groundTruth);
  await reader.decideAllMarks();
  const { Lesions, Added } = await reader.applyAction({ Action: 'Add', DiameterMm: 14, Segment: 'Cecum' });
  const number = Lesions.find(({ Id }) => Id === Added).Number;

  async function runTest(page) {
    const dialog = page.getByRole('dialog');
    await locateButton(locateCard(page, number), 'Correct').click();
    await dialog.getByLabel('Confidence').selectOption('High');
    await dialog.getByRole('combobox', { name: /^Flexure/ }).selectOption('Hepatic');
    await locateButton(dialog, 'Save').click();
    await locateCard(page, number).getByText('High confidence').waitFor();
    await locateCard(page, number).getByText('Hepatic flexure').waitFor();
    await reader.signReport();

    await locateButton(page, 'Colonoscopy').click();
    await dialog.getByLabel('Date').fill('2999-01-01');
    const lesion = dialog.getByRole('group', { name: `Lesion ${number}:` });
    await lesion.getByLabel('Result').selectOption('Found');
    await lesion.getByLabel('Size in mm').fill('12,5');
    await lesion.getByLabel('Histology').selectOption('AdvancedAdenoma');
    await locateButton(dialog, 'Add a missed lesion').click();
    await dialog.getByRole('group', { name: 'Missed lesion' }).getByLabel('Size in mm').fill('7');
    await locateButton(dialog, 'Save').click();
    await dialog.getByText('not in the future').waitFor();
    await dialog.getByLabel('Date').fill(result.Study.StudyDate.replace(/(....)(..)/, '$1-$2-'));
    await locateButton(dialog, 'Save').click();
    const { Colonoscopy, State } = await waitForReview(orthanc, id, (review) => review.Colonoscopy);
    const findings = Colonoscopy.Findings.map(({ DiameterMm, Histology }) => `${DiameterMm} ${Histology}`);
    assert.deepEqual([State, findings], ['Signed', ['12.5 AdvancedAdenoma', '7 Unknown']]);

    await locateButton(page, 'History').click();
    await dialog.getByRole('row', { name: /<b>ann Record colonoscopy .*1 found, 0 not found, 1 missed/ }).waitFor();
    await locateButton(dialog, 'Close').click();

    await page.getByRole('link', { name: 'Worklist' }).click();
    await page.getByRole('link', { name: 'Audit' }).click();
    await page.getByLabel('Group by').selectOption('Reader');
    await locatePane(page, 'Positive predictive value')
      .getByRole('row', { name: '<b>ann 1 100.0%, 1 missed' })
      .waitFor();
    await locatePane(page, 'Follow-up due').getByText('None is overdue').waitFor();
  }
  await runInPage(browser, getStudyUrl(orthanc, id), runTest, {
    httpCredentials: { username: '<b>ann', password: 'secret' },
  });
});
