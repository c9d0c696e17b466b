// Tests the files in Resources/Examples: the Orthanc Explorer 2 buttons and the Lua script that forwards reports.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { findFreePort, Orthanc, ROOT, waitUntil } from './harness.mjs';
import { createPhantom } from './phantoms.mjs';
import { Reader, SERIES_NUMBERS } from './reader.mjs';

const EXAMPLES_DIRECTORY = path.join(ROOT, 'Resources/Examples');

test('the examples work with a signed study', async (t) => {
  const pacs = await Orthanc.startForTest(t, {
    Plugins: [],
    DicomServerEnabled: true,
    DicomPort: await findFreePort(),
  });
  const orthanc = await Orthanc.startForTest(t, {
    LuaScripts: [path.join(EXAMPLES_DIRECTORY, 'forward-signed-reports.lua')],
    DicomModalities: { pacs: ['ORTHANC', '127.0.0.1', pacs.config.DicomPort] },
  });
  const reader = await Reader.createForPhantom(orthanc, await createPhantom('--positions', 'supine'));
  const { Series } = await orthanc.waitUntilSettled(reader.study);
  await reader.signReport({ EncapsulatedPdf: true });

  await t.test(
    'the Lua example forwards the signed objects to the PACS, and neither the images nor the CAD SR',
    async () => {
      const allSeries = await orthanc.get(`/studies/${reader.study}/series`);
      const imageSeriesIds = new Set(Series.map(({ ID }) => ID));
      const cadSrs = await reader.listInstances(SERIES_NUMBERS.cadSr);
      const signedInstances = allSeries
        .flatMap((series) => (imageSeriesIds.has(series.ID) ? [] : series.Instances))
        .filter((id) => id !== cadSrs[0]);
      assert.equal(cadSrs.length, 1);
      assert.ok(signedInstances.includes((await reader.listInstances())[0]));
      await waitUntil(
        'the PACS to receive the signed objects',
        async () => (await pacs.get('/instances')).length >= signedInstances.length,
      );
      assert.deepEqual((await pacs.get('/instances')).sort(), signedInstances.sort());
      assert.equal((await orthanc.get('/jobs')).length, signedInstances.length);
    },
  );

  await t.test('the Explorer 2 buttons link to valid viewer routes', async () => {
    const text = fs.readFileSync(path.join(EXAMPLES_DIRECTORY, 'orthanc-explorer-2.json'), 'utf8');
    const buttons = JSON.parse(text.replace(/^\/\/.*/gm, '')).OrthancExplorer2.UiOptions.CustomButtons;
    for (const [level, id] of Object.entries({ study: reader.study, series: Series[0].ID })) {
      const url = new URL(buttons[level][0].Url.replace('{UUID}', id), `${orthanc.url}/ui/app/`);
      assert.match(String(await orthanc.fetchBytes(url.pathname)), /<!doctype html>/i);
      await orthanc.get(`/ctc${url.hash.slice(1)}`);
    }
  });
});
