import { test } from 'node:test';
import { runRandomSteps } from '../Integration/review-model.mjs';

const SEED = 1000;
const STEP_COUNT = 2000;

test(`the invariants of a review hold after each of ${STEP_COUNT} random steps`, async () => {
  await runRandomSteps(SEED, STEP_COUNT);
});
