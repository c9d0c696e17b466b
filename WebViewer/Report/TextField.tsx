import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Phrases } from '../Api/types.gen.ts';
import { Notice } from '../Components/Notice.tsx';
import { type Draft, isDraftInConflict, type ReportTextField } from '../Model/draftStore.ts';
import { replaceControlCharacters } from '../Model/format.ts';
import type { Study } from '../Model/study.ts';

interface Props {
  study: Study;
  field: ReportTextField;
  label: string;
  rows: number;
  /** The site's standard phrases, by field. */
  phrases?: Phrases;
}

/** Says why `draft` is not saved. After a conflict it shows `savedText`, and lets the reader choose. */
function DraftNotice({ study, draft, savedText }: { study: Study; draft: Draft; savedText: string }): VNode {
  const { review, session, isLocked } = study;
  const discardButton = <button onClick={() => session.discardDraft(draft)}>Discard mine</button>;
  if (!isDraftInConflict(draft, review))
    return (
      <Notice severity="error">
        {draft.failure && (
          <div class="row">
            Your text is not saved. {draft.failure.message}
            {draft.failure.isPermanent ? discardButton : ' Trying again…'}
          </div>
        )}
      </Notice>
    );
  return (
    <Notice severity="error">
      <div class="stack">
        <p class="saved-text">
          Your text is not saved. The report has: {savedText ? <q dir="auto">{savedText}</q> : 'nothing here.'}
        </p>
        <div class="row">
          <button onClick={() => session.forceDraft(draft)}>Save mine instead</button>
          {discardButton}
          {isLocked && 'The report is signed: press Amend to choose.'}
        </div>
      </div>
    </Notice>
  );
}

export function TextField({ study, field, label, rows, phrases }: Props): VNode {
  const { session, review } = study;
  // An empty entry selects the default text, which must not appear while the reader is replacing it.
  const [isEditing, setEditing] = useState(false);
  const { Report, Technique, Recommendation } = review;
  const savedText = { ...Report, Technique, Recommendation }[field];
  const draft = session.drafts.getDraft(field);

  function handleInput(text: string): void {
    setEditing(true);
    session.editText(field, replaceControlCharacters(text));
  }
  function handleBlur(): void {
    setEditing(false);
    session.finishTextEdit();
  }
  /** A phrase replaces a default text, and follows the reader's own. */
  function insertPhrase(select: HTMLSelectElement): void {
    session.editText(field, [(draft?.text ?? Report[field]).trimEnd(), select.value].filter(Boolean).join(' '));
    session.finishTextEdit();
    select.value = '';
  }
  const fieldPhrases = phrases?.[field] ?? [];
  return (
    <div class="field">
      <div class="row">
        <label class="muted" for={`report-${field}`}>
          {label}
        </label>
        {fieldPhrases.length > 0 && (
          <select
            class="phrases align-end"
            aria-label={`Phrases for ${label}`}
            onChange={(event) => insertPhrase(event.currentTarget)}
          >
            <option value="">Insert a phrase</option>
            {fieldPhrases.map((phrase) => (
              <option key={phrase} value={phrase}>
                {phrase}
              </option>
            ))}
          </select>
        )}
      </div>
      <textarea
        id={`report-${field}`}
        name={field}
        dir="auto"
        rows={rows}
        value={draft?.text ?? (isEditing ? Report[field] : savedText)}
        onInput={(event) => handleInput(event.currentTarget.value)}
        onBlur={handleBlur}
      />
      {draft && <DraftNotice study={study} draft={draft} savedText={savedText} />}
    </div>
  );
}
