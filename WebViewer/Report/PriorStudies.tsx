import type { VNode } from 'preact';
import { resolveApiUrl } from '../Api/http.ts';
import type { Lesion, PriorPairing, PriorStudy } from '../Api/types.gen.ts';
import { formatDate } from '../Model/format.ts';
import { findPairedLesion, formatLesionName, formatLesionWithLocation } from '../Model/lesion.ts';
import { getFileUrl, type Study } from '../Model/study.ts';

function formatSignedNumber(value: number, decimalCount: number): string {
  return `${value > 0 ? '+' : ''}${value.toFixed(decimalCount)}`.replace('-', '−');
}

function GrowthBadge({ pairing: { Grown, DiameterChangeMm, VolumeChangePercent } }: { pairing: PriorPairing }): VNode {
  const volumeChange = VolumeChangePercent === null ? '' : `, volume ${formatSignedNumber(VolumeChangePercent, 0)}%`;
  return (
    <span class={`badge ${Grown ? 'error' : 'success'}`}>
      {Grown ? 'Grown' : 'No growth'}: {formatSignedNumber(DiameterChangeMm, 1)} mm{volumeChange}
    </span>
  );
}

function Thumbnail({
  lesion,
  label,
  getUrl,
}: {
  lesion?: Lesion;
  label: string;
  getUrl: (file: string) => string;
}): VNode {
  const filePrefix = lesion?.Sightings.find((observation) => observation.Files)?.Files;
  return filePrefix ? (
    <img src={getUrl(`${filePrefix}-view.png`)} alt={label} title={label} loading="lazy" />
  ) : (
    <span />
  );
}

function PriorLesionRow({
  study,
  prior,
  priorLesion,
}: {
  study: Study;
  prior: PriorStudy;
  priorLesion: Lesion;
}): VNode {
  const pairedLesion = findPairedLesion(study.review, priorLesion);
  const pairing = pairedLesion?.Pairings.find(({ Id }) => Id === priorLesion.Id);
  const selectableLesions = study.review.Lesions.filter(
    (lesion) => lesion === pairedLesion || (lesion.Number !== null && lesion.Decision !== 'Rejected'),
  );
  /** An empty `lesionId` removes the pairing. */
  function pairLesion(lesionId: string): void {
    if (lesionId) void study.submitAction({ Action: 'Pair', Lesion: lesionId, Prior: priorLesion.Id });
    else if (pairedLesion)
      void study.submitAction({ Action: 'Unpair', Lesion: pairedLesion.Id, Prior: priorLesion.Id });
  }
  return (
    <li class="prior-lesion">
      <Thumbnail lesion={priorLesion} label="Then" getUrl={(file) => resolveApiUrl(`studies/${prior.Study}/${file}`)} />
      <Thumbnail lesion={pairedLesion} label="Today" getUrl={(file) => getFileUrl(study, file)} />
      <div class="field">
        <span>{formatLesionWithLocation(priorLesion)}</span>
        <select
          aria-label={`Today's lesion for ${formatLesionWithLocation(priorLesion)}`}
          value={pairedLesion?.Id ?? ''}
          onChange={(event) => pairLesion(event.currentTarget.value)}
        >
          <option value="">Not paired with a lesion of today</option>
          {selectableLesions.map((lesion) => (
            <option key={lesion.Id} value={lesion.Id}>
              {formatLesionName(lesion)}: {formatLesionWithLocation(lesion)}
            </option>
          ))}
        </select>
        {pairing && <GrowthBadge pairing={pairing} />}
      </div>
    </li>
  );
}

export function PriorStudies({ study }: { study: Study }): VNode {
  return (
    <>
      {study.review.Priors.map((prior) => (
        <section
          key={prior.Study}
          class="panel stack prior"
          aria-label={`Earlier study of ${formatDate(prior.StudyDate)}`}
        >
          <header class="row">
            <h2>Earlier study of {formatDate(prior.StudyDate)}</h2>
            <span class="badge">{prior.Category}</span>
            <a class="align-end" href={`#/studies/${study.id}?tab=inspect&prior=${prior.Study}`}>
              Compare
            </a>
            <a href={`#/studies/${prior.Study}`} target="_blank">
              Open
            </a>
          </header>
          {prior.Lesions.length === 0 && <p class="muted">No lesion was accepted.</p>}
          <ul class="stack">
            {prior.Lesions.map((priorLesion) => (
              <PriorLesionRow key={priorLesion.Id} study={study} prior={prior} priorLesion={priorLesion} />
            ))}
          </ul>
        </section>
      ))}
    </>
  );
}
