// Saves and restores an Orthanc storage directory, and records what the plugin has stored for a study.
import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import fs from 'node:fs';
import zlib from 'node:zlib';
import { createTemporaryDirectory } from './harness.mjs';

export const computeSha256 = (bytes) => hash('sha256', bytes);

/** Writes `directory` to `file` as a .tar.zst. The 128 MiB window deduplicates pixel data that several studies share. */
export function saveSnapshot(directory, file) {
  const options = ['--sort=name', '--owner=0', '--group=0', '--numeric-owner', '--mtime=@0'];
  const tar = execFileSync('tar', ['--create', ...options, '--directory', directory, '.'], { maxBuffer: 1 << 28 });
  const { ZSTD_c_compressionLevel, ZSTD_c_enableLongDistanceMatching, ZSTD_c_windowLog } = zlib.constants;
  const params = { [ZSTD_c_compressionLevel]: 19, [ZSTD_c_enableLongDistanceMatching]: 1, [ZSTD_c_windowLog]: 27 };
  fs.writeFileSync(file, zlib.zstdCompressSync(tar, { params }));
}

/** Extracts the snapshot `file`, and returns the new directory. */
export function restoreSnapshot(file) {
  const directory = createTemporaryDirectory();
  const input = zlib.zstdDecompressSync(fs.readFileSync(file));
  execFileSync('tar', ['--extract', '--no-same-owner', '--directory', directory], { input });
  return directory;
}

async function getPluginMetadata(orthanc, resourceUri) {
  const metadata = await orthanc.get(`${resourceUri}/metadata?expand`);
  return Object.fromEntries(Object.entries(metadata).filter(([key]) => /^\d+$/.test(key)));
}

/**
 * Returns the raw plugin metadata of `study` and its series, its attachments, and its instances other than CT images.
 * Uses only Orthanc's core API. An attachment's Uuid changes whenever it is written, even with the same content.
 */
export async function readStoredData(orthanc, study) {
  const uri = `/studies/${study}`;
  const stored = { Metadata: await getPluginMetadata(orthanc, uri), Attachments: {}, Series: {} };
  for (const key of await orthanc.get(`${uri}/attachments`)) {
    const { Uuid } = await orthanc.get(`${uri}/attachments/${key}/info`);
    const content = await orthanc.fetchBytes(`${uri}/attachments/${key}/data`);
    stored.Attachments[key] = { Uuid, Sha256: computeSha256(content) };
  }
  for (const { ID, MainDicomTags, Instances } of await orthanc.get(`${uri}/series`)) {
    const { Modality, SeriesNumber } = MainDicomTags;
    stored.Series[ID] =
      Modality === 'CT'
        ? { Metadata: await getPluginMetadata(orthanc, `/series/${ID}`) }
        : { ...(SeriesNumber && { SeriesNumber }), Instances: Instances.toSorted() };
  }
  return stored;
}
