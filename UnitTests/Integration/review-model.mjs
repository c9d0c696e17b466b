// A model-based test of the review's invariants: seeded random steps against a real Orthanc, checked after each one.
// The model records which scans each piece of a reader's work was made for. The work carries a unique token (a
// corrected diameter, a comment or a signer), by which it is recognized wherever it appears.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { waitUntil } from './harness.mjs';
import { createScanFiles, SuspendableOrthanc } from './model-archive.mjs';
import { extractPdfText, Reader, SERIES_NUMBERS } from './reader.mjs';

/** Each episode starts with an empty archive and has its own seed, so that a failure is quick to repeat. */
const EPISODE_STEP_COUNT = 50;
/** An episode mostly waits for debounce intervals, so several run side by side. */
const CONCURRENT_EPISODE_COUNT = 4;
const CAD_SR_EPISODE_INTERVAL = 4;
const MAX_KILL_DELAY_MS = 400;
/** A signing is killed before it stores the object with one of these SERIES_NUMBERS, or else after a random delay. */
const KILL_POINTS = ['report', 'measurements', 'keyImages', 'pdf', undefined];
/** One scan, in a study of its own, for each element. */
const PATIENT_IDS = ['ANN', 'ANN', 'BOB'];

/**
 * @typedef {{name: string, imageCount: number, patientIds: Set<string>, isDeleted: boolean}} Scan
 * A CT series. `patientIds` are all that it has been stored under.
 * @typedef {{scans: Scan[], patientIds: Set<string>, isRequired: boolean, decision?: string, lesionUid?: string}} Work
 * `isRequired` is false once a reader has replaced or dismissed it.
 */

class Random {
  #drawCount = 0;

  constructor(seed) {
    this.seed = seed;
  }

  drawInteger(limit) {
    return createHash('sha256').update(`${this.seed} ${this.#drawCount++}`).digest().readUInt32BE() % limit;
  }

  drawElement(array) {
    return array[this.drawInteger(array.length)];
  }
}

const formatScans = (scans) => scans.map(({ name }) => name).join('+');
const listCommentTokens = (comment) => comment.match(/Comment\d+x/g) ?? [];
const getLesionToken = (lesion) => lesion.Corrections?.DiameterMm;

function listReportTokens({ Report, Signatures }) {
  return [...listCommentTokens(Report.Comment), ...Signatures.map(({ Signer }) => Signer)];
}

function listVisibleTokens(review) {
  return [...review.Lesions.map(getLesionToken).filter(Boolean), ...listReportTokens(review)];
}

function listLesionScans(study, lesion) {
  const seriesUids = lesion.Sightings.map(({ Series }) => study.result.Series[Series]?.SeriesInstanceUID);
  const series = study.series.filter(({ MainDicomTags }) => seriesUids.includes(MainDicomTags.SeriesInstanceUID));
  return series.map(({ scan }) => scan);
}

class Model {
  /** @type {Map<string, Scan>} By FrameOfReferenceUID, which Orthanc retains when it assigns new UIDs. */
  scans = new Map();
  /** @type {Map<string | number, Work>} By token. */
  works = new Map();
  /** @type {Map<string, Set<Scan>>} By the Uid of a lesion: each scan in which it has been seen. */
  lesionScans = new Map();
  /** The instances of each deletion that has not been sent again, with their scans. */
  deletions = [];
  /** The studies that have a scan, as of the last step. */
  studies = [];
  hasMergedOrSplit = false;
  steps = [];

  constructor(orthanc, seed) {
    this.orthanc = orthanc;
    this.random = new Random(seed);
  }

  async readFrameUid(series) {
    return (await this.orthanc.get(`/instances/${series.Instances[0]}/simplified-tags`)).FrameOfReferenceUID;
  }

  async uploadScans(scanFiles) {
    for (const [index, files] of scanFiles.entries()) {
      const [series] = await this.orthanc.get(`/studies/${await this.orthanc.uploadInstances(files)}/series`);
      const scan = { name: `scan${index}`, imageCount: files.length, patientIds: new Set(), isDeleted: false };
      this.scans.set(await this.readFrameUid(series), scan);
    }
  }

  /** Reads the studies once their analyses are complete, in an order that does not depend on their UIDs. */
  async readStudies() {
    const ctSeries = [];
    for (const series of await this.orthanc.get('/series?expand'))
      if (series.MainDicomTags.Modality === 'CT')
        ctSeries.push({ ...series, scan: this.scans.get(await this.readFrameUid(series)) });
    ctSeries.sort((a, b) => a.scan.name.localeCompare(b.scan.name));
    this.studies = [];
    for (const [id, series] of Map.groupBy(ctSeries, ({ ParentStudy }) => ParentStudy)) {
      const result = await this.orthanc.waitUntilSettled(id);
      const reader = new Reader(this.orthanc, id);
      const scans = series.map(({ scan }) => scan);
      const patientId = result.Study.PatientID;
      for (const scan of scans) scan.patientIds.add(patientId);
      const name = `${patientId}[${formatScans(scans)}]`;
      this.studies.push({ id, name, patientId, series, scans, result, reader, review: await reader.getReview() });
    }
  }

  addWork(token, study, properties) {
    this.works.set(token, {
      scans: study.scans,
      patientIds: new Set([study.patientId]),
      isRequired: true,
      ...properties,
    });
  }

  /** A signature makes the whole report, with its comment and its earlier signatures, that of all scans of `study`. */
  addSignature(signer, study) {
    for (const token of listReportTokens(study.review)) {
      const work = this.works.get(token);
      work.scans = [...new Set([...work.scans, ...study.scans])];
    }
    this.addWork(signer, study);
  }

  recordLesionScans(study) {
    for (const lesion of study.review.Lesions.filter(({ Uid }) => Uid))
      for (const scan of listLesionScans(study, lesion)) this.lesionScans.getOrInsert(lesion.Uid, new Set()).add(scan);
  }

  releaseTokens(tokens) {
    for (const token of tokens) if (this.works.has(token)) this.works.get(token).isRequired = false;
  }

  listWorksOfStudy(study) {
    return [...this.works].filter(([, work]) => work.scans.some((scan) => study.scans.includes(scan)));
  }

  logStep(description) {
    this.steps.push(`${this.steps.length + 1}. ${description}`);
  }
}

// The steps. Each returns false, without any effect, if it does not apply to `study`.

async function decideLesion(model, study) {
  const lesion = model.random.drawElement(study.review.Lesions.filter(({ Marked }) => Marked));
  if (!lesion || study.review.State === 'Conflict') return false;
  const decision = model.random.drawElement(['Accepted', 'Accepted', 'Rejected']);
  const DiameterMm = 5 + model.steps.length / 2;
  model.logStep(`set a lesion of ${study.name} to ${decision}, ${DiameterMm} mm`);
  const action = decision === 'Accepted' ? { Action: 'Accept' } : { Action: 'Reject', Reason: 'Fold' };
  await study.reader.applyAction({ Action: 'Correct', Lesion: lesion.Id, DiameterMm });
  const { Lesions } = await study.reader.applyAction({ ...action, Lesion: lesion.Id });
  const lesionUid = Lesions.find(({ Id }) => Id === lesion.Id).Uid;
  model.releaseTokens([getLesionToken(lesion)]);
  model.addWork(DiameterMm, study, { scans: listLesionScans(study, lesion), decision, lesionUid });
  return true;
}

async function editComment(model, study) {
  if (study.review.State === 'Conflict') return false;
  const Comment = `Comment${model.steps.length}x`;
  model.logStep(`write ${Comment} in ${study.name}`);
  await study.reader.applyAction({ Action: 'EditReport', Comment });
  model.releaseTokens(listCommentTokens(study.review.Report.Comment));
  model.addWork(Comment, study);
  return true;
}

/** Decides the remaining marks and duplicates, and returns the Sign action, or undefined if `study` cannot be signed. */
async function prepareSigning(model, study, description) {
  if (['Signed', 'Conflict'].includes(study.review.State)) return undefined;
  const Signer = `Signer${model.steps.length}x`;
  model.logStep(`sign ${study.name} as ${Signer}${description}`);
  for (const { Id, Marked, Decision, Uid } of study.review.Lesions)
    if (!Decision && (Marked || Uid)) await study.reader.applyAction({ Action: 'Accept', Lesion: Id });
  const findDuplicate = async () =>
    (await study.reader.getReview()).Lesions.find(
      ({ Decision, SuggestedJoin }) => Decision === 'Accepted' && SuggestedJoin,
    );
  for (let lesion; (lesion = await findDuplicate());)
    await study.reader.applyAction({ Action: 'Distinguish', Lesion: lesion.Id, Other: lesion.SuggestedJoin });
  // Those decisions may have restored what was last signed.
  if ((await study.reader.getReview()).State === 'Signed')
    await study.reader.applyAction({ Action: 'EditReport', Indication: Signer });
  return {
    Action: 'Sign',
    Signer,
    WholeColonRead: true,
    AmendmentReason: 'Second look',
    Revision: (await study.reader.getReview()).Revision,
  };
}

async function signReport(model, study) {
  const action = await prepareSigning(model, study, '');
  if (!action) return false;
  assert.equal((await study.reader.applyAction(action)).State, 'Signed');
  model.addSignature(action.Signer, study);
  return true;
}

async function hasSrOfSigner(orthanc, reader, signer) {
  for (const id of await reader.listInstances()) {
    const { VerifyingObserverSequence } = await orthanc.get(`/instances/${id}/simplified-tags`);
    if (VerifyingObserverSequence[0].VerifyingObserverName.startsWith(signer)) return true;
  }
  return false;
}

/** Kills Orthanc, during a signing if `study` can be signed. The signature must exist if its SR or a response does. */
async function killOrthanc(model, study) {
  const { orthanc } = model;
  const [killPoint, delayMs] = [model.random.drawElement(KILL_POINTS), model.random.drawInteger(MAX_KILL_DELAY_MS)];
  const time = killPoint ? `before it stores the ${killPoint}` : `after ${delayMs} ms`;
  const action = await prepareSigning(model, study, `, and kill Orthanc ${time}`);
  if (!action) model.logStep('kill Orthanc');
  const earlierPdfs = await study.reader.listInstances(SERIES_NUMBERS.pdf);
  if (action && killPoint) await orthanc.suspendAtSeries(SERIES_NUMBERS[killPoint]);
  let status;
  const request = action && study.reader.tryAction({ ...action, EncapsulatedPdf: true });
  const completion = request?.then((response) => (status = response.status)).catch(() => undefined);
  if (action && killPoint)
    await waitUntil(`the signing to reach the ${killPoint}`, () => status ?? orthanc.isSuspended());
  else await delay(delayMs);
  await orthanc.kill();
  await completion;
  assert.ok([undefined, 200].includes(status), `Sign responded with status ${status}`);
  await orthanc.start();
  if (!action) return true;
  const isSigned = status === 200 || (await hasSrOfSigner(orthanc, study.reader, action.Signer));
  if (status === undefined)
    model.steps[model.steps.length - 1] += `: interrupted ${isSigned ? 'after' : 'before'} the SR`;
  if (!isSigned) return true;
  model.addSignature(action.Signer, study);
  await waitUntil(`the DICOM PDF of ${action.Signer}`, async () =>
    (await study.reader.listInstances(SERIES_NUMBERS.pdf)).some((id) => !earlierPdfs.includes(id)),
  );
  return true;
}

/**
 * Combine makes each comment a part of the combined report, and makes a lesion undecided, with the larger size, if the reviews disagree
 * on it. `review` is the outcome.
 */
function recordCombination(model, study, review) {
  const comments = listCommentTokens(review.Report.Comment).map((token) => model.works.get(token));
  const scans = [...new Set(listReportTokens(review).flatMap((token) => model.works.get(token).scans))];
  for (const work of comments) work.scans = scans;
  for (const [token, { lesionUid }] of model.listWorksOfStudy(study)) {
    const lesion = review.Lesions.find(({ Uid }) => lesionUid && Uid === lesionUid);
    if (lesion?.Decision === null && lesion.DiameterMm >= token) model.releaseTokens([token]);
  }
}

async function resolveConflicts(model, study) {
  if (study.review.State !== 'Conflict') return false;
  const Resolution = model.random.drawElement(['Combine', 'Dismiss']);
  model.logStep(`resolve the conflicts of ${study.name} with ${Resolution}`);
  let { review } = study;
  for (let i = 0; i < study.review.Conflicts.length; i++)
    if (review.Conflicts.length > 0)
      review = await study.reader.applyAction({
        Action: 'ResolveConflict',
        Conflict: review.Conflicts[0].Id,
        Resolution,
      });
  assert.deepEqual(review.Conflicts, []);
  if (Resolution === 'Combine') recordCombination(model, study, review);
  const visibleTokens = listVisibleTokens(study.review);
  for (const [token, work] of model.listWorksOfStudy(study)) {
    if (visibleTokens.includes(token)) continue;
    if (Resolution === 'Combine') work.patientIds.add(study.patientId);
    // Combine takes signatures only into a study that has none.
    const isUnusedSignature = /^Signer/.test(token) && !listVisibleTokens(review).includes(token);
    if (Resolution === 'Dismiss' || isUnusedSignature) work.isRequired = false;
  }
  return true;
}

async function mergeStudy(model, study) {
  if (model.studies.length < 2) return false;
  const target = model.random.drawElement(model.studies.filter((other) => other !== study));
  const series = model.random.drawElement([undefined, ...study.series]);
  model.logStep(`merge ${series?.scan.name ?? 'all'} of ${study.name} into ${target.name}`);
  await model.orthanc.post(`/studies/${target.id}/merge`, { Resources: [series?.ID ?? study.id], KeepSource: false });
  model.hasMergedOrSplit = true;
  return true;
}

async function splitStudy(model, study) {
  const series = model.random.drawElement(study.series);
  model.logStep(`split ${series.scan.name} from ${study.name}`);
  await model.orthanc.post(`/studies/${study.id}/split`, { Series: [series.ID], KeepSource: false });
  model.hasMergedOrSplit = true;
  return true;
}

async function modifyStudy(model, study) {
  const AccessionNumber = `A${model.steps.length}`;
  model.logStep(`modify the AccessionNumber of ${study.name}`);
  await model.orthanc.post(`/studies/${study.id}/modify`, { Replace: { AccessionNumber }, KeepSource: false });
  return true;
}

async function modifyPatient(model, study) {
  const PatientID = `NEW${model.steps.length}`;
  model.logStep(`modify the PatientID ${study.patientId} to ${PatientID}`);
  const { ParentPatient } = await model.orthanc.get(`/studies/${study.id}`);
  const request = { Replace: { PatientID }, Force: true, KeepSource: false };
  await model.orthanc.post(`/patients/${ParentPatient}/modify`, request);
  for (const { patientIds } of model.works.values()) if (patientIds.has(study.patientId)) patientIds.add(PatientID);
  return true;
}

async function deleteImages(model, study) {
  const series = model.random.drawElement([undefined, ...study.series]);
  model.logStep(`delete ${series?.scan.name ?? 'all'} of ${study.name}`);
  const deletedSeries = series ? [series] : study.series;
  const files = [];
  for (const id of deletedSeries.flatMap(({ Instances }) => Instances))
    files.push(await model.orthanc.fetchBytes(`/instances/${id}/file`));
  await model.orthanc.delete(series ? `/series/${series.ID}` : `/studies/${study.id}`);
  const scans = deletedSeries.map(({ scan }) => scan);
  for (const scan of scans) scan.isDeleted = true;
  model.deletions.push({ files, scans });
  return true;
}

async function resendImages(model) {
  if (model.deletions.length === 0) return false;
  const [{ files, scans }] = model.deletions.splice(model.random.drawInteger(model.deletions.length), 1);
  model.logStep(`send ${formatScans(scans)} again`);
  await model.orthanc.uploadInstances(files);
  for (const scan of scans) scan.isDeleted = false;
  return true;
}

const WEIGHTED_STEPS = [
  [decideLesion, 3],
  [editComment, 2],
  [signReport, 2],
  [killOrthanc, 1],
  [resolveConflicts, 3],
  [mergeStudy, 2],
  [splitStudy, 1],
  [modifyStudy, 1],
  [modifyPatient, 1],
  [deleteImages, 1],
  [resendImages, 3],
].flatMap(([step, weight]) => Array(weight).fill(step));

async function runRandomStep(model) {
  for (let hasRun = false; !hasRun;) {
    const step = model.studies.length > 0 ? model.random.drawElement(WEIGHTED_STEPS) : resendImages;
    hasRun = await step(model, model.random.drawElement(model.studies));
  }
}

// The invariants.

function assertNoImageIsLost(model) {
  const stored = model.studies.flatMap(({ series }) =>
    series.map(({ scan, Instances }) => [scan.name, Instances.length]),
  );
  const expected = [...model.scans.values()].filter(({ isDeleted }) => !isDeleted);
  assert.deepEqual(
    stored.sort(),
    expected.map(({ name, imageCount }) => [name, imageCount]),
    'The stored images differ',
  );
}

/** Work appears only with its own images, and under another PatientID only if no image there is another patient's. */
function assertWorkBelongsToImages(model, study) {
  const ownWorks = new Map(model.listWorksOfStudy(study));
  // A lesion that is seen in two scans is one lesion, also if it was corrected while one of them was absent.
  for (const [token, work] of model.works)
    if (study.scans.some((scan) => model.lesionScans.get(work.lesionUid)?.has(scan))) ownWorks.set(token, work);
  for (const token of listVisibleTokens(study.review)) {
    const work = ownWorks.get(token);
    assert.ok(work, `${study.name} shows ${token}, which was made for other images`);
    const isOwnPatient =
      work.patientIds.has(study.patientId) ||
      study.scans.every((scan) => !scan.patientIds.isDisjointFrom(work.patientIds));
    assert.ok(isOwnPatient, `${study.name} shows ${token}, which was made for another patient`);
    work.patientIds.add(study.patientId);
  }
}

/** Work whose images are all in `study` is shown, or else is stored and announced as a conflict. */
async function assertNoWorkIsLost(model, study) {
  const { review } = study;
  const isConflict = review.State === 'Conflict';
  assert.ok(!isConflict || model.hasMergedOrSplit, `${study.name} has a conflict without a merge or split`);
  const tokens = listVisibleTokens(review);
  if (isConflict) {
    const { Ownership } = JSON.parse(await model.orthanc.fetchBytes(`/studies/${study.id}/metadata/4300`));
    for (const held of Ownership.Held) if (!held.Ownership?.Dismissed) tokens.push(...listVisibleTokens(held));
  }
  for (const [token, work] of model.listWorksOfStudy(study)) {
    if (!work.isRequired || !work.scans.every((scan) => study.scans.includes(scan))) continue;
    assert.ok(tokens.includes(token), `${study.name} has lost ${token}; its state is ${review.State}`);
    const lesion = review.Lesions.find((candidate) => getLesionToken(candidate) === token);
    if (lesion) assert.equal(lesion.Decision, work.decision, `${study.name} has another decision for ${token}`);
  }
}

async function assertPdfMatchesSignature(model, { name, reader, review }) {
  const signature = review.Signatures.at(-1);
  if (signature) assert.match(await extractPdfText(await reader.getPdf()), new RegExp(signature.Signer), name);
  else assert.equal((await model.orthanc.fetch(`${reader.uri}/report.pdf`)).status, 404, `${name} has a PDF`);
}

async function assertWorklistFollowsReview(model, { name, reader, review }) {
  await waitUntil('the worklist to load', async () => !(await model.orthanc.get('/ctc/studies?patient=none')).Loading);
  const row = await waitUntil(`the row of ${name}`, () => reader.getWorklistRow());
  const findings = review.Lesions.filter(({ Decision, Marked }) => (Decision ? Decision === 'Accepted' : Marked));
  const diameters = findings.map(({ DiameterMm }) => DiameterMm);
  const category = review.State === 'Conflict' ? null : (review.Signatures.at(-1)?.Category ?? null);
  assert.deepEqual(
    [name, row.Review.State, row.Review.Category, row.Findings, row.LargestFindingMm],
    [name, review.State, category, findings.length, findings.length > 0 ? Math.max(...diameters) : null],
  );
}

async function assertInvariants(model) {
  await model.readStudies();
  assertNoImageIsLost(model);
  for (const study of model.studies) {
    assertWorkBelongsToImages(model, study);
    await assertNoWorkIsLost(model, study);
    await assertPdfMatchesSignature(model, study);
    await assertWorklistFollowsReview(model, study);
    model.recordLesionScans(study);
  }
}

async function runEpisode(scanFiles, seed, stepCount) {
  const model = new Model(new SuspendableOrthanc(seed % CAD_SR_EPISODE_INTERVAL === 0), seed);
  try {
    await model.orthanc.start();
    await model.uploadScans(scanFiles);
    await assertInvariants(model);
    while (model.steps.length < stepCount) {
      await runRandomStep(model);
      await assertInvariants(model);
    }
    return model.steps;
  } catch (cause) {
    throw new Error(`${cause.message}\nCTC_TEST_SEED=${seed}, after these steps:\n${model.steps.join('\n')}`, {
      cause,
    });
  } finally {
    await model.orthanc.kill();
  }
}

/**
 * Runs `stepCount` random steps and returns their descriptions. The first episode has the seed CTC_TEST_SEED, or else
 * `defaultSeed`. Rejects at the first violation, with the seed and the steps of its episode.
 */
export async function runRandomSteps(defaultSeed, stepCount) {
  const firstSeed = Number(process.env.CTC_TEST_SEED ?? defaultSeed);
  const scanFiles = await Promise.all(PATIENT_IDS.map(createScanFiles));
  const episodes = [];
  let [nextIndex, hasFailed] = [0, false];
  const runEpisodes = async () => {
    while (!hasFailed && nextIndex * EPISODE_STEP_COUNT < stepCount) {
      const index = nextIndex++;
      const episodeStepCount = Math.min(EPISODE_STEP_COUNT, stepCount - index * EPISODE_STEP_COUNT);
      episodes[index] = await runEpisode(scanFiles, firstSeed + index, episodeStepCount).catch((error) => {
        hasFailed = true;
        throw error;
      });
    }
  };
  await Promise.all(Array.from({ length: CONCURRENT_EPISODE_COUNT }, runEpisodes));
  return episodes.flat();
}
