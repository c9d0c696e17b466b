import './records.css';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type Colonoscopy, type ColonoscopyFinding, Histology, type Review, Segment } from '../Api/types.gen.ts';
import { Dialog } from '../Components/Dialog.tsx';
import { EnumSelect, OptionalEnumSelect } from '../Components/EnumSelect.tsx';
import { useAsyncTask } from '../Components/hooks.ts';
import { Notice } from '../Components/Notice.tsx';
import { formatDate, formatMm } from '../Model/format.ts';
import type { Study } from '../Model/study.ts';

/** A finding while it is edited. */
interface FindingDraft extends Pick<ColonoscopyFinding, 'Lesion' | 'Histology' | 'Segment'> {
  title: string;
  /** Null for a signed lesion about which the colonoscopy says nothing. */
  result: 'Found' | 'NotFound' | null;
  diameterText: string;
}

function createDraft(Lesion: string | null, title: string, finding?: ColonoscopyFinding): FindingDraft {
  const isFound = finding?.Found ?? Lesion === null;
  return {
    Lesion,
    title,
    result: isFound ? 'Found' : finding ? 'NotFound' : null,
    diameterText: finding?.DiameterMm?.toString() ?? '',
    Histology: finding?.Histology ?? 'Unknown',
    Segment: finding?.Segment ?? 'Unknown',
  };
}

/** Returns a draft for each signed lesion, and then for each other finding of the stored colonoscopy. */
function createDrafts({ SignedLesions, Colonoscopy: colonoscopy }: Review): FindingDraft[] {
  const findings = colonoscopy?.Findings ?? [];
  return [
    ...SignedLesions.map(({ Uid, Name, DiameterMm, Segment: segment }) =>
      createDraft(
        Uid,
        `${Name}: ${formatMm(DiameterMm)}, ${segment.toLowerCase()}`,
        findings.find(({ Lesion }) => Lesion === Uid),
      ),
    ),
    ...findings
      .filter(({ Lesion }) => SignedLesions.every(({ Uid }) => Uid !== Lesion))
      .map((finding) =>
        createDraft(finding.Lesion, finding.Lesion ? 'Lesion of an earlier report' : 'Missed lesion', finding),
      ),
  ];
}

function convertToFinding(draft: FindingDraft): ColonoscopyFinding {
  const Found = draft.result === 'Found';
  return {
    Lesion: draft.Lesion,
    Found,
    DiameterMm: Found && draft.diameterText !== '' ? Number(draft.diameterText.replace(',', '.')) : null,
    Histology: Found ? draft.Histology : 'Unknown',
    Segment: draft.Segment,
  };
}

interface FindingFieldsProps {
  draft: FindingDraft;
  onChange: (change: Partial<FindingDraft>) => void;
}

function FindingFields({ draft, onChange }: FindingFieldsProps): VNode {
  const isMissed = draft.Lesion === null;
  return (
    <fieldset class="panel row" hidden={isMissed && draft.result === null}>
      <legend>{draft.title}</legend>
      {isMissed ? (
        <EnumSelect
          label="Segment"
          value={draft.Segment}
          options={Object.values(Segment)}
          onChange={(segment) => onChange({ Segment: segment })}
        />
      ) : (
        <OptionalEnumSelect
          label="Result"
          noneLabel="Not known"
          value={draft.result}
          options={['Found', 'NotFound']}
          onChange={(result) => onChange({ result })}
        />
      )}
      {draft.result === 'Found' && (
        <>
          <label class="field">
            <span class="muted">Size in mm</span>
            <input
              required={isMissed}
              inputMode="decimal"
              pattern="\d{1,3}([.,]\d+)?"
              title="A size in millimetres, such as 8.5"
              value={draft.diameterText}
              onInput={(event) => onChange({ diameterText: event.currentTarget.value })}
            />
          </label>
          <EnumSelect
            label="Histology"
            value={draft.Histology}
            options={Object.values(Histology)}
            onChange={(histology) => onChange({ Histology: histology })}
          />
        </>
      )}
      {isMissed && (
        <button type="button" class="tertiary" onClick={() => onChange({ result: null })}>
          Remove
        </button>
      )}
    </fieldset>
  );
}

/** Edits the result of the colonoscopy for each lesion of the signed report of `study`, and the lesions that it missed. */
export function ColonoscopyDialog({ study, onClose }: { study: Study; onClose: () => void }): VNode {
  const [original] = useState(study.review.Colonoscopy);
  const [date, setDate] = useState(formatDate(original?.Date ?? ''));
  const [drafts, setDrafts] = useState(() => createDrafts(study.review));
  const { runTask, isRunning, error } = useAsyncTask();

  function storeColonoscopy(colonoscopy: Colonoscopy | null): void {
    runTask(async () => {
      // The request has the latest Revision, so the server cannot know that this form is older.
      if (JSON.stringify(study.review.Colonoscopy) !== JSON.stringify(original))
        throw new Error('Another reader has changed the result meanwhile. Close this form, and look at it again.');
      if (!(await study.submitAction({ Action: 'RecordColonoscopy', Colonoscopy: colonoscopy })))
        throw new Error(study.session.message?.text);
      onClose();
    });
  }
  function saveForm(event: Event): void {
    event.preventDefault();
    const Findings = drafts.filter(({ result }) => result !== null).map(convertToFinding);
    storeColonoscopy({ Date: date.replaceAll('-', ''), Findings });
  }

  return (
    <Dialog title="Result of the colonoscopy" onClose={onClose}>
      <form class="stack colonoscopy" onSubmit={saveForm}>
        <label class="field">
          <span class="muted">Date</span>
          <input
            type="date"
            required
            min={formatDate(study.result.Study.StudyDate)}
            max="9999-12-31"
            value={date}
            onInput={(event) => setDate(event.currentTarget.value)}
          />
        </label>
        {drafts.map((draft, index) => (
          <FindingFields
            key={index}
            draft={draft}
            onChange={(change) => setDrafts(drafts.with(index, { ...draft, ...change }))}
          />
        ))}
        <Notice severity="error">{error}</Notice>
        <div class="row">
          <button class="primary" disabled={isRunning}>
            Save
          </button>
          <button type="button" onClick={() => setDrafts([...drafts, createDraft(null, 'Missed lesion')])}>
            Add a missed lesion
          </button>
          <button type="button" class="tertiary align-end" hidden={!original} onClick={() => storeColonoscopy(null)}>
            Delete the result
          </button>
        </div>
      </form>
    </Dialog>
  );
}
