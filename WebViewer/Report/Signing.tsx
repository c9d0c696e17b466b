import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Review, ReviewChange } from '../Api/types.gen.ts';
import { useAsyncTask } from '../Components/hooks.ts';
import { Notice } from '../Components/Notice.tsx';
import { flushCoverage } from '../Coverage/coverageStore.ts';
import { formatPosition } from '../Model/format.ts';
import type { Study } from '../Model/study.ts';

/** The signer's name is kept in sessionStorage, not localStorage, because readers share workstations. */
const SIGNER_STORAGE_KEY = 'ctc-signer';
const CHANGE_LABELS: Record<ReviewChange, string> = {
  Images: 'the images',
  Marks: 'the marks',
  Report: 'decisions or entries',
};

/**
 * Returns a warning for a Category or a Recommendation that differs from the server's suggestion. The reader may have
 * entered it before the findings changed.
 */
function listOverrideWarnings({ Category, Suggestion, Recommendation, Choices }: Review): string[] {
  const defaultRecommendation = Choices.Category.find(({ Name }) => Name === Category)?.Recommendation;
  return [
    Suggestion.Category &&
      Category !== Suggestion.Category &&
      `You chose ${Category}, but ${Suggestion.Category} is suggested. ${Suggestion.Reason}`,
    defaultRecommendation &&
      !Recommendation.includes(defaultRecommendation) &&
      `The recommendation is your own. The usual one for ${Category} is: ${defaultRecommendation}`,
  ].filter((warning) => typeof warning === 'string');
}

/** Coverage is only stated, because a reader may have read the colon in 2D. */
function CoverageSummary({ study: { result, review } }: { study: Study }): VNode | null {
  const positions = new Set(
    result.Series.filter(({ Status }) => Status === 'Analyzed').map(({ Position }) => Position),
  );
  const descriptions = [...positions].map((position) => {
    const percentages = review.Coverage.filter(({ Position }) => Position === position).map(({ Percent }) => Percent);
    const value = percentages.length > 0 ? `${Math.floor(Math.max(...percentages))}%` : 'not tracked';
    return `${formatPosition(position).toLowerCase()} ${value}`;
  });
  if (descriptions.length === 0) return null;
  return <p class="muted">Wall displayed in 3D or unfolded: {descriptions.join(', ')}.</p>;
}

function formatSignButtonLabel({ User, Preliminary, Category }: Review): string {
  if (User.Role === 'Supervised') return 'Submit for countersignature';
  return `${Preliminary ? 'Countersign' : 'Sign'}${Category ? ` as ${Category}` : ''}`;
}

function Person({ name, login }: { name: string; login?: string | null }): VNode {
  return (
    <>
      <bdi>{name}</bdi>
      {login && (
        <>
          {' '}
          (login <bdi>{login}</bdi>)
        </>
      )}
    </>
  );
}

function SigningNotices({ review, blockers }: { review: Review; blockers: string[] }): VNode {
  const { Changes, Preliminary } = review;
  return (
    <>
      <Notice severity="error">
        {Changes.length > 0 &&
          `Changed since signing: ${Changes.map((change) => CHANGE_LABELS[change]).join(', ')}. A new report will replace the signed one.`}
      </Notice>
      <Notice severity="info">
        {Preliminary && (
          <>
            Submitted by <Person name={Preliminary.Signer} login={Preliminary.Login} />.
            {Preliminary.AmendmentReason && ` Reason for the amendment: ${Preliminary.AmendmentReason}`}
          </>
        )}
      </Notice>
      <Notice severity="warning">{[...blockers, ...listOverrideWarnings(review)].join(' ')}</Notice>
    </>
  );
}

function AmendmentReasonField({ value, onChange }: { value: string; onChange: (text: string) => void }): VNode {
  return (
    <div class="row">
      <label for="amendment-reason">Reason for the amendment</label>
      <input
        id="amendment-reason"
        maxLength={1000}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </div>
  );
}

export function SigningForm({ study }: { study: Study }): VNode {
  const { review, submitAction } = study;
  const [signer, setSigner] = useState(sessionStorage.getItem(SIGNER_STORAGE_KEY) ?? '');
  // The confirmation holds only for the report that the reader saw when giving it.
  const [confirmedChangeCount, setConfirmedChangeCount] = useState<number>();
  const { externalChangeCount } = study.session;
  const wholeColonRead = confirmedChangeCount === externalChangeCount;
  const [encapsulatePdf, setEncapsulatePdf] = useState(false);
  const [amendmentReason, setAmendmentReason] = useState('');
  const { isRunning, runTask } = useAsyncTask();
  const blockers = [
    ...review.Blockers.map(({ Message }) => Message),
    ...(study.session.hasBlockedDraft ? ['A text is not saved.'] : []),
  ];
  const isIncomplete = signer.trim() === '' || (review.NeedsAmendmentReason && amendmentReason.trim() === '');

  function signReport(event: Event): void {
    event.preventDefault();
    sessionStorage.setItem(SIGNER_STORAGE_KEY, signer);
    runTask(async () => {
      await flushCoverage();
      await submitAction({
        Action: 'Sign',
        Signer: signer,
        WholeColonRead: wholeColonRead,
        EncapsulatedPdf: encapsulatePdf,
        AmendmentReason: amendmentReason,
      });
    });
  }

  return (
    <form class="panel stack" aria-label="Signing" onSubmit={signReport}>
      <SigningNotices review={review} blockers={blockers} />
      <Notice severity="warning">
        {confirmedChangeCount !== undefined &&
          !wholeColonRead &&
          'The report has changed meanwhile. Check it, and confirm again.'}
      </Notice>
      <CoverageSummary study={study} />
      {review.NeedsAmendmentReason && <AmendmentReasonField value={amendmentReason} onChange={setAmendmentReason} />}
      <label>
        <input
          type="checkbox"
          checked={wholeColonRead}
          onChange={(event) => setConfirmedChangeCount(event.currentTarget.checked ? externalChangeCount : undefined)}
        />{' '}
        I have read the whole colon, not only the marks
      </label>
      <label class="muted">
        <input type="checkbox" onChange={(event) => setEncapsulatePdf(event.currentTarget.checked)} /> Also store the
        PDF as DICOM. Anonymisers cannot clean it.
      </label>
      <div class="row">
        <label for="signer">Signer</label>
        <input id="signer" maxLength={64} value={signer} onInput={(event) => setSigner(event.currentTarget.value)} />
        {review.User.Login && <bdi class="muted">login {review.User.Login}</bdi>}
        <button class="primary" disabled={isRunning || blockers.length > 0 || !wholeColonRead || isIncomplete}>
          {isRunning ? 'Signing…' : formatSignButtonLabel(review)}
        </button>
      </div>
    </form>
  );
}

export function SignatureSummary({ study: { review, isLocked, allowAmendment } }: { study: Study }): VNode {
  const [{ Signer, Login, Category, Drafter, DrafterLogin, Imported, Site }] = review.Signatures.slice(-1);
  return (
    <section class="panel row" aria-label="Signing">
      <span class="badge success">{Category}</span>
      <span>
        {Drafter && (
          <>
            Reported by <Person name={Drafter} login={DrafterLogin} />.{' '}
          </>
        )}
        {Drafter ? 'Countersigned' : 'Signed'} by <Person name={Signer} login={Login} />
      </span>
      {Imported && (
        <span class="badge warning" title="This archive has not verified the signer">
          Imported from <bdi>{Site ?? 'another site'}</bdi>
        </span>
      )}
      {isLocked ? (
        <button class="align-end" onClick={allowAmendment}>
          Amend
        </button>
      ) : (
        <span class="muted align-end">Change what is needed, then sign again.</span>
      )}
    </section>
  );
}
