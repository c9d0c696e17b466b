// A client of the review API that acts as the reader of one study.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { createTemporaryDirectory, runProgram } from './harness.mjs';
import { findMatchingPolyp } from './phantoms.mjs';

/** The SeriesNumber of each kind of object that the plugin stores, from Docs/dicom.md. */
export const SERIES_NUMBERS = {
  cadSr: 9001,
  report: 9002,
  pdf: 9003,
  markMeasurements: 9004,
  markKeyImages: 9005,
  measurements: 9006,
  keyImages: 9007,
};

/** The plugin ignores the reason in a first signature. */
const SIGN_ACTION = { Action: 'Sign', Signer: 'Test Reader', WholeColonRead: true, AmendmentReason: 'Second look' };

export async function extractPdfText(bytes) {
  const file = path.join(createTemporaryDirectory(), 'report.pdf');
  fs.writeFileSync(file, bytes);
  return (await runProgram('pdftotext', ['-layout', file, '-'])).stdout;
}

export class Reader {
  /** Uploads a phantom, waits for its analysis, and returns a Reader of its study. */
  static async createForPhantom(orthanc, { directory, groundTruth }) {
    const study = await orthanc.uploadInstances(directory);
    await orthanc.waitForAnalysis(study);
    return new Reader(orthanc, study, groundTruth);
  }

  constructor(orthanc, study, groundTruth) {
    Object.assign(this, { orthanc, study, groundTruth, uri: `/ctc/studies/${study}/review` });
  }

  getReview() {
    return this.orthanc.get(this.uri);
  }

  /**
   * Posts `action` and returns the response, whose status the caller must assert. `action.Revision` defaults to the
   * current revision.
   */
  async tryAction(action, headers) {
    const body = { Revision: action.Revision ?? (await this.getReview()).Revision, ...action };
    return this.orthanc.fetch(this.uri, { method: 'POST', body, headers });
  }

  /** Posts `action` and returns the updated review. Throws if the plugin rejects the action. */
  async applyAction(action) {
    return this.orthanc.post(this.uri, { Revision: (await this.getReview()).Revision, ...action });
  }

  /** Returns the highest-ranked marked lesion on each ground-truth polyp, without false positives. */
  async getMarkedPolyps() {
    const marked = (await this.getReview()).Lesions.filter(({ Marked }) => Marked);
    const numbers = marked.map((lesion) => findMatchingPolyp(lesion, this.groundTruth)?.Number);
    return marked.filter((_, index) => numbers[index] !== undefined && numbers.indexOf(numbers[index]) === index);
  }

  /** Accepts the undecided marks that match a ground-truth polyp, and rejects the others. */
  async decideAllMarks() {
    for (const lesion of (await this.getReview()).Lesions.filter(({ Marked, Decision }) => Marked && !Decision)) {
      const isPolyp = findMatchingPolyp(lesion, this.groundTruth);
      const decision = isPolyp ? { Action: 'Accept' } : { Action: 'Reject', Reason: 'Fold' };
      await this.applyAction({ ...decision, Lesion: lesion.Id });
    }
    return this.getReview();
  }

  async signReport(fields) {
    await this.decideAllMarks();
    return this.applyAction({ ...SIGN_ACTION, ...fields });
  }

  /** Returns each decision with the locations of its lesion, in a form that does not depend on ids or UIDs. */
  async getDecisions() {
    const decided = (await this.getReview()).Lesions.filter((lesion) => lesion.Decision);
    return decided.map(({ Decision, Reason, DiameterMm, Segment, Sightings }) => {
      const locations = Sightings.map(({ Position, Center, Origin }) => ({ Position, Center, Origin }));
      return { Decision, Reason, DiameterMm, Segment, locations };
    });
  }

  async getWorklistRow() {
    const { Studies } = await this.orthanc.get('/ctc/studies?limit=200');
    return Studies.find((row) => row.ID === this.study);
  }

  /** Returns the Orthanc ids of the study's instances whose SeriesNumber is `seriesNumber`. */
  async listInstances(seriesNumber = SERIES_NUMBERS.report) {
    const allSeries = await this.orthanc.get(`/studies/${this.study}/series`);
    return allSeries
      .filter((series) => Number(series.MainDicomTags.SeriesNumber) === seriesNumber)
      .flatMap((series) => series.Instances);
  }

  /** Returns a CT image of the study as a JPEG in Base64, for a snapshot. */
  async readSliceAsJpeg() {
    const { Series } = await this.orthanc.get(`/ctc/studies/${this.study}`);
    const { Instances } = await this.orthanc.get(`/series/${Series[0].ID}`);
    const options = { headers: { Accept: 'image/jpeg' } };
    return (await this.orthanc.fetchBytes(`/instances/${Instances[0]}/preview?quality=50`, options)).toString('base64');
  }

  /** Returns the members of an AddCoverage action for series `Series`, with eight samples for each of `seenBytes`. */
  async createCoverage(Series, seenBytes) {
    const wall = await this.orthanc.fetchBytes(`/ctc/studies/${this.study}/files/${Series}/wall.bin`);
    const Seen = Buffer.from(seenBytes).toString('base64');
    return { Series, Wall: hash('sha256', wall).slice(0, 16), SampleCount: 8 * seenBytes.length, Seen };
  }

  getPdf() {
    return this.orthanc.fetchBytes(`${this.uri}/report.pdf`);
  }
}
