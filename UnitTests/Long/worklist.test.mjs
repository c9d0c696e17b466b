// Measures the worklist's CPU time with 10,000 studies.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { fillWorklist } from '../Integration/archive.mjs';
import { Orthanc } from '../Integration/harness.mjs';

const STUDY_COUNT = 10_000;
const REPEAT_COUNT = 20;
const MAX_PAGE_MS = 250;

/** Returns Orthanc's CPU time, which does not depend on system load. /proc reports it in ticks of 10 ms. */
function getCpuTimeMs(orthanc) {
  const fields = fs.readFileSync(`/proc/${orthanc.process.pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

test(`a worklist page takes less than ${MAX_PAGE_MS} ms of CPU time`, async (t) => {
  const orthanc = await Orthanc.startForTest(t);
  await fillWorklist(orthanc, STUDY_COUNT);
  t.diagnostic(`Start and loading: ${getCpuTimeMs(orthanc)} ms`);

  for (const [query, expectedTotal] of [
    ['', STUDY_COUNT],
    ['sort=PatientName&offset=9000', STUDY_COUNT],
    ['sort=-LargestDiameterMm&marked=true', STUDY_COUNT],
    ['search=name999', 11],
  ]) {
    const startMs = getCpuTimeMs(orthanc);
    for (let i = 0; i < REPEAT_COUNT; i++)
      assert.equal((await orthanc.get(`/ctc/studies?${query}`)).Total, expectedTotal);
    const pageMs = (getCpuTimeMs(orthanc) - startMs) / REPEAT_COUNT;
    t.diagnostic(`/ctc/studies?${query}: ${pageMs} ms`);
    assert.ok(pageMs < MAX_PAGE_MS);
  }
  assert.equal(
    String(await orthanc.fetchBytes('/ctc/studies.csv'))
      .trim()
      .split('\r\n').length,
    STUDY_COUNT + 1,
  );
});
