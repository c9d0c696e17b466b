import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { getJson } from '../Api/http.ts';
import type { Phrases, Review } from '../Api/types.gen.ts';
import { useAsyncValue } from '../Components/hooks.ts';
import { Notice } from '../Components/Notice.tsx';
import type { Study } from '../Model/study.ts';
import { AddLesionDialog } from './AddLesionDialog.tsx';
import { ExtracolonicFindings } from './ExtracolonicFindings.tsx';
import { SegmentTable } from './SegmentTable.tsx';
import { TextField } from './TextField.tsx';

function CategorySelect({
  study,
  field,
  label,
}: {
  study: Study;
  field: keyof Review['Choices'];
  label: string;
}): VNode {
  const { Choices, Report, Suggestion } = study.review;
  return (
    <label class="field">
      <span class="muted">{label}</span>
      <select
        value={Report[field] ?? ''}
        onChange={(event) =>
          void study.submitAction({ Action: 'EditReport', [field]: event.currentTarget.value || null })
        }
      >
        {field === 'Category' && <option value="">As suggested: {Suggestion.Category ?? 'none yet'}</option>}
        {Choices[field].map(({ Name, Meaning }) => (
          <option key={Name} value={Name}>
            {Name === 'NotAssessed' ? 'Not assessed' : `${Name}: ${Meaning}`}
          </option>
        ))}
      </select>
    </label>
  );
}

export function ReportForm({ study }: { study: Study }): VNode {
  const { Category, Suggestion } = study.review;
  const isOverridden = Category !== Suggestion.Category;
  const [isDialogOpen, setDialogOpen] = useState(false);
  const { value: phrases } = useAsyncValue('phrases', getJson<Phrases>);
  return (
    <section class="panel stack" aria-label="Report entries">
      <TextField study={study} phrases={phrases} field="Indication" label="Indication" rows={1} />
      <TextField study={study} phrases={phrases} field="Technique" label="Technique" rows={2} />
      <TextField study={study} phrases={phrases} field="Comment" label="Comment" rows={3} />
      <div class="categories">
        <CategorySelect study={study} field="Category" label="C-RADS category" />
        <CategorySelect study={study} field="Extracolonic" label="Extracolonic category" />
      </div>
      <Notice severity={isOverridden || Suggestion.Category === 'C0' ? 'warning' : 'info'}>
        {Suggestion.Category ? `Suggested: ${Suggestion.Category}.` : 'No suggestion yet.'} {Suggestion.Reason}
      </Notice>
      {(isOverridden || study.session.drafts.getDraft('CategoryReason')) && (
        <TextField study={study} phrases={phrases} field="CategoryReason" label="Reason for your choice" rows={1} />
      )}
      <TextField study={study} phrases={phrases} field="Recommendation" label="Recommendation" rows={2} />
      <ExtracolonicFindings study={study} />
      <div class="row">
        <button onClick={() => setDialogOpen(true)}>Add a lesion by hand</button>
        <span class="muted">To measure one, click it under Inspect.</span>
      </div>
      <SegmentTable study={study} />
      {isDialogOpen && <AddLesionDialog submitAction={study.submitAction} onClose={() => setDialogOpen(false)} />}
    </section>
  );
}
