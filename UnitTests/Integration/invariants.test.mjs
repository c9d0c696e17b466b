import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runRandomSteps } from './review-model.mjs';

/** Its steps move, delete and resend scans, and include a kill between the SR and the PDF of a signing. */
const SEED = 176;
const STEP_COUNT = 20;

test(`the invariants of a review hold after each of ${STEP_COUNT} random steps`, async (t) => {
  const steps = await runRandomSteps(SEED, STEP_COUNT);
  for (const step of steps) t.diagnostic(step);
  if (!process.env.CTC_TEST_SEED) assert.match(steps.join('\n'), /interrupted after the SR/);
});
