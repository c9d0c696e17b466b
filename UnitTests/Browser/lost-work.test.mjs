// The study page with a second reader, a slow or failing network, and keys that must not hit the wrong lesion.
import assert from 'node:assert/strict';
import { after, before, beforeEach, describe, test } from 'node:test';
import { Orthanc, waitUntil } from '../Integration/harness.mjs';
import { createPhantom } from '../Integration/phantoms.mjs';
import { Reader } from '../Integration/reader.mjs';
import { getStudyUrl, launchBrowser, locateButton, locateCard, runInPage, waitForReview } from './browser.mjs';

let orthanc, browser, colleague;
before(async () => {
  [orthanc, browser] = await Promise.all([Orthanc.start(), launchBrowser()]);
  colleague = await Reader.createForPhantom(orthanc, await createPhantom());
});
after(() => Promise.all([orthanc.kill(), browser.close()]));

beforeEach(async () => {
  const { Lesions } = await colleague.applyAction({ Action: 'EditReport', Comment: '', Indication: '' });
  for (const { Id } of Lesions.filter(({ Decision }) => Decision))
    await colleague.applyAction({ Action: 'Reset', Lesion: Id });
});

const locateTextbox = (page, name) => page.getByRole('textbox', { name, exact: true });
const openTab = (page, name) => page.getByRole('tab', { name }).click();
const waitForSelection = (page, number) => locateCard(page, number).and(page.locator('[aria-current=true]')).waitFor();
const waitForField = (field, text) => waitForReview(orthanc, colleague.study, ({ Report }) => Report[field] === text);
const countDrafts = (page) => page.evaluate(() => localStorage.length);
const listDecisions = ({ Lesions }) => Lesions.slice(0, 3).map(({ Decision }) => Decision?.[0] ?? '-');

/** `expected` has a character for each of the first three lesions: A for accepted, R for rejected, - for undecided. */
function waitForDecisions(expected) {
  return waitForReview(orthanc, colleague.study, (review) => listDecisions(review).join('') === expected);
}

async function rejectAsColleague(index) {
  const { Lesions } = await colleague.getReview();
  await colleague.applyAction({ Action: 'Reject', Lesion: Lesions[index].Id, Reason: 'Fold' });
}

function openStudy(tab, runTest, options) {
  const runInTab = async (page) => {
    await locateCard(page, 1).waitFor();
    await openTab(page, tab);
    await runTest(page);
  };
  return runInPage(browser, getStudyUrl(orthanc, colleague.study), runInTab, options);
}

/** Passes each action of `page` to `handleRoute`. Returns a function that ends the interception. */
async function interceptActions(page, handleRoute) {
  let isActive = true;
  await page
    .context()
    .route('**/review', (route) =>
      isActive && route.request().method() === 'POST' ? handleRoute(route) : route.fallback(),
    );
  return () => (isActive = false);
}

/** Holds back the actions of `page`. `arrival` resolves when the first is held, and `releaseActions` sends them. */
async function holdActions(page) {
  const [arrival, release] = [Promise.withResolvers(), Promise.withResolvers()];
  await interceptActions(page, async (route) => {
    arrival.resolve();
    await release.promise;
    await route.fallback();
  });
  return { arrival: arrival.promise, releaseActions: release.resolve };
}

describe('typed text', () => {
  test('is saved beside a colleague’s decision and edit of another field, while the focus moves during a slow save', () =>
    openStudy('Report', async (page) => {
      const { arrival, releaseActions } = await holdActions(page);
      await locateTextbox(page, 'Comment').fill('First');
      await arrival;
      await rejectAsColleague(0);
      await colleague.applyAction({ Action: 'EditReport', Indication: 'Theirs' });
      await locateTextbox(page, 'Comment').fill('First and second');
      await locateTextbox(page, 'Signer').focus();
      assert.equal(await locateTextbox(page, 'Comment').inputValue(), 'First and second');
      releaseActions();
      const review = await waitForField('Comment', 'First and second');
      assert.deepEqual([review.Report.Indication, review.Lesions[0].Decision], ['Theirs', 'Rejected']);
      await waitUntil('the draft to be removed', async () => (await countDrafts(page)) === 0);
      assert.equal(await page.getByRole('alert').count(), 0);
    }));

  test('is shown beside a colleague’s text for the same field, also after a reload, until the reader chooses', () =>
    openStudy('Report', async (page) => {
      const { arrival, releaseActions } = await holdActions(page);
      await locateTextbox(page, 'Comment').fill('Mine');
      await arrival;
      await colleague.applyAction({ Action: 'EditReport', Comment: 'Theirs' });
      releaseActions();
      await page.getByText('Your text is not saved. The report has: Theirs').waitFor();
      await page.reload();
      await locateButton(page, 'Text not saved').click();
      await page.getByText('The report has: Theirs').waitFor();
      assert.equal(await locateTextbox(page, 'Comment').inputValue(), 'Mine');
      assert.equal((await colleague.getReview()).Report.Comment, 'Theirs');
      await locateButton(page, 'Save mine instead').click();
      await waitForField('Comment', 'Mine');
    }));

  test('that was pasted with control characters is saved with a line break and a space in their place', () =>
    openStudy('Report', async (page) => {
      await locateTextbox(page, 'Comment').fill('First\vsecond\x02part\tend');
      await waitForField('Comment', 'First\nsecond part\tend');
    }));

  test('survives an outage during which its tab is closed', () =>
    openStudy('Report', async (page) => {
      const endOutage = await interceptActions(page, (route) => route.abort());
      await locateTextbox(page, 'Comment').fill('Offline');
      await page.getByText('Your text is not saved. Orthanc cannot be reached.').waitFor();
      await page.getByRole('link', { name: 'Worklist' }).click();
      await page.close();
      endOutage();
      const nextPage = await page.context().newPage();
      await nextPage.goto(getStudyUrl(orthanc, colleague.study));
      await waitForField('Comment', 'Offline');
      await waitUntil('the draft to be removed', async () => (await countDrafts(nextPage)) === 0);
    }));

  test('that fails to save stops the signing that waits for it, and is saved when the server recovers', async () => {
    await colleague.decideAllMarks();
    await openStudy('Report', async (page) => {
      await locateTextbox(page, 'Signer').fill('Dr Reader');
      await page.getByLabel('I have read the whole colon').check();
      const click = Promise.withResolvers();
      const endFailures = await interceptActions(page, async (route) => {
        await click.promise;
        await (route.request().postDataJSON().Action === 'Sign' ? route.fallback() : route.fulfill({ status: 500 }));
      });
      await locateTextbox(page, 'Comment').fill('Important');
      await page.getByRole('button', { name: /^Sign as/ }).click();
      click.resolve();
      await page.getByText('Not signed. An entry could not be saved.').waitFor();
      endFailures();
      assert.deepEqual((await waitForField('Comment', 'Important')).Signatures, []);
    });
  });
});

test('an open tab shows a colleague’s decision, and closes its dialog on that lesion', () =>
  openStudy('Findings', async (page) => {
    await page.keyboard.press('r');
    await page.getByRole('dialog').waitFor();
    await rejectAsColleague(0);
    await locateCard(page, 1).getByText('Rejected: fold').waitFor();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  }));

test('a colleague’s change withdraws the confirmation for signing', () =>
  openStudy('Report', async (page) => {
    const confirmation = page.getByLabel('I have read the whole colon');
    await confirmation.check();
    await colleague.applyAction({ Action: 'EditReport', Comment: 'Theirs' });
    await page.getByText('The report has changed meanwhile').waitFor();
    assert.equal(await confirmation.isChecked(), false);
  }));

describe('a key', () => {
  test('repeats a refused decision on the same lesion, and not on the next', () =>
    openStudy('Findings', async (page) => {
      const { arrival, releaseActions } = await holdActions(page);
      await page.keyboard.press('a');
      await arrival;
      await rejectAsColleague(0);
      releaseActions();
      await page.getByRole('alert').getByText('Not saved').waitFor();
      await locateCard(page, 1).getByText('Rejected: fold').waitFor();
      await waitForSelection(page, 1);
      await page.keyboard.press('a');
      await waitForDecisions('A--');
    }));

  test('that is queued is refused only for the lesion that a colleague has decided meanwhile', () =>
    openStudy('Findings', async (page) => {
      const { arrival, releaseActions } = await holdActions(page);
      await page.keyboard.press('a');
      await arrival;
      for (const number of [2, 3]) await locateButton(locateCard(page, number), 'Accept').click();
      await rejectAsColleague(1);
      releaseActions();
      await waitForReview(orthanc, colleague.study, ({ Lesions }) => Lesions[2].Decision);
      assert.equal(listDecisions(await colleague.getReview()).join(''), 'ARA');
      await page.getByRole('alert').getByText('Not saved').waitFor();
    }));

  test('decides the card whose button was clicked, and none that is scrolled out of view', () =>
    openStudy(
      'Findings',
      async (page) => {
        await locateButton(locateCard(page, 3), 'Correct').click();
        await page.keyboard.press('Escape');
        await page.getByRole('dialog').waitFor({ state: 'detached' });
        await page.keyboard.press('a');
        await waitForDecisions('--A');

        await locateCard(page, 1).getByRole('heading').click();
        await locateCard(page, 3).evaluate((card) => card.scrollIntoView());
        await page.keyboard.press('a');
        await page.getByText('lesion 1 was not on screen').waitFor();
        await page.keyboard.type('rf');
        await waitForDecisions('R-A');
      },
      { viewport: { width: 1366, height: 500 } },
    ));

  test('does not decide a lesion that the inspector has left, by a jump to the other position', async () => {
    const { Lesions } = await colleague.getReview();
    const [Lesion, Other] = Lesions[0].Sightings.map(({ Id }) => Id);
    const { UndoToken } = await colleague.applyAction({ Action: 'Split', Lesion });
    const { Number: number } = (await colleague.getReview()).Lesions.find(({ Id }) => Id === Lesion);
    await openStudy('Findings', async (page) => {
      const ring = page.locator('.axial .mark[aria-current=true]');
      await locateButton(locateCard(page, number), 'Inspect').click();
      await ring.waitFor();
      await page.keyboard.press('o');
      await page.getByText('Not seen in this position').waitFor();
      await page.keyboard.press('a');
      await page.getByText(`lesion ${number} was not on screen`).waitFor();
      await ring.waitFor();
      await page.keyboard.type('hrs');
      const review = await waitForReview(orthanc, colleague.study, ({ Lesions }) => Lesions.some((l) => l.Decision));
      const findReason = (id) => review.Lesions.find(({ Id }) => Id === id).Reason;
      assert.deepEqual([findReason(Lesion), findReason(Other)], ['Stool', null]);
      await page.keyboard.press('u');
      await page.getByText(`Undone: reject lesion ${number}.`).waitFor();
    });
    await colleague.applyAction({ Action: 'Undo', Token: UndoToken });
  });
});

describe('undo', () => {
  test('reverses a text, a correction and a decision in turn, and can be redone', () =>
    openStudy('Findings', async (page) => {
      await page.keyboard.type('ac17');
      await page.keyboard.press('Enter');
      await locateCard(page, 2).getByText('Corrected: size').waitFor();
      await openTab(page, 'Report');
      for (const text of ['One', 'One two']) {
        await locateTextbox(page, 'Comment').fill(text);
        await waitForField('Comment', text);
      }
      await locateButton(page, 'Undo').click();
      await waitForField('Comment', '');
      await locateButton(page, 'Redo').click();
      await waitForField('Comment', 'One two');
      await page.keyboard.type('fuu');
      await page.getByText('Undone: correct lesion 2.').waitFor();
      const review = await waitForDecisions('A--');
      assert.deepEqual([review.Report.Comment, review.Lesions[1].Corrected], ['', []]);
      await page.keyboard.press('u');
      await waitForDecisions('---');
      await waitForSelection(page, 1);
    }));

  test('keeps a colleague’s later decision on the same lesion', () =>
    openStudy('Findings', async (page) => {
      await page.keyboard.type('aa');
      await waitForDecisions('AA-');
      await rejectAsColleague(1);
      await locateCard(page, 2).getByText('Rejected: fold').waitFor();
      await page.keyboard.press('u');
      await page.getByText('Not undone. The lesion has been changed again').waitFor();
      await page.keyboard.press('u');
      await waitForDecisions('-R-');
    }));
});
