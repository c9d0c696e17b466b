import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ExtracolonicFinding } from '../Api/types.gen.ts';
import { Dialog } from '../Components/Dialog.tsx';
import { useAsyncTask } from '../Components/hooks.ts';
import { Notice } from '../Components/Notice.tsx';
import { replaceControlCharacters } from '../Model/format.ts';
import { getFileUrl, type Study } from '../Model/study.ts';

const MAX_TEXT_LENGTH = 1000;

/**
 * Stores the findings with `replacement` in place of `original`, and resolves to whether that succeeded. A finding is
 * identified by its content, so if a colleague has changed `original` meanwhile, both versions are kept.
 */
async function replaceFinding(
  study: Study,
  original?: ExtracolonicFinding,
  replacement?: ExtracolonicFinding,
): Promise<boolean> {
  const findings = [...(study.review.Report.ExtracolonicFindings ?? [])];
  const index = findings.findIndex((finding) => JSON.stringify(finding) === JSON.stringify(original));
  findings.splice(index >= 0 ? index : findings.length, 1, ...(replacement ? [replacement] : []));
  return (await study.submitAction({ Action: 'EditReport', ExtracolonicFindings: findings })) !== undefined;
}

function TextArea({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange: (text: string) => void;
}): VNode {
  return (
    <label class="field">
      <span class="muted">{label}</span>
      <textarea
        dir="auto"
        maxLength={MAX_TEXT_LENGTH}
        value={value}
        onInput={(event) => onChange(replaceControlCharacters(event.currentTarget.value))}
      />
    </label>
  );
}

function KeyImageField({ study, id, onChange }: { study: Study; id: string; onChange: (id: string) => void }): VNode {
  const { Snapshots } = study.review;
  const snapshot = Snapshots.find(({ Id }) => Id === id);
  return (
    <>
      <label class="field">
        <span class="muted">Key image: a snapshot taken under Inspect</span>
        <select value={snapshot?.Id ?? ''} onChange={(event) => onChange(event.currentTarget.value)}>
          <option value="">None</option>
          {Snapshots.map(({ Id, Text }, index) => (
            <option key={Id} value={Id}>
              {[`Snapshot ${index + 1}`, Text].filter(Boolean).join(': ')}
            </option>
          ))}
        </select>
      </label>
      {snapshot && <img class="key-image" src={getFileUrl(study, snapshot.File)} alt="The key image" />}
    </>
  );
}

interface DialogProps {
  study: Study;
  /** Undefined for a new finding. */
  original?: ExtracolonicFinding;
  onClose: () => void;
}

/** It stays open until the finding is stored, so that a failure loses no text. */
function FindingDialog({ study, original, onClose }: DialogProps): VNode {
  const [description, setDescription] = useState(original?.Description ?? '');
  const [sizeText, setSizeText] = useState(String(original?.SizeMm ?? ''));
  const [recommendation, setRecommendation] = useState(original?.Recommendation ?? '');
  const [snapshotId, setSnapshotId] = useState(original?.Snapshot ?? '');
  const { isRunning, error, runTask } = useAsyncTask();

  async function saveFinding(): Promise<void> {
    const finding = {
      Description: description,
      SizeMm: sizeText ? Number(sizeText.replace(',', '.')) : null,
      Snapshot: snapshotId || null,
      Recommendation: recommendation,
    };
    if (!(await replaceFinding(study, original, finding))) throw new Error('The finding is not saved.');
    onClose();
  }
  function handleSubmit(event: Event): void {
    event.preventDefault();
    runTask(saveFinding);
  }

  return (
    <Dialog title="Extracolonic finding" onClose={onClose}>
      <form class="stack" onSubmit={handleSubmit}>
        <TextArea label="Description" value={description} onChange={setDescription} />
        <label class="field">
          <span class="muted">Largest diameter, in mm</span>
          <input
            inputMode="decimal"
            pattern="[1-9]\d{0,2}([.,]\d+)?"
            title="A size in millimetres, such as 42"
            value={sizeText}
            onInput={(event) => setSizeText(event.currentTarget.value)}
          />
        </label>
        <KeyImageField study={study} id={snapshotId} onChange={setSnapshotId} />
        <TextArea label="Recommended work-up" value={recommendation} onChange={setRecommendation} />
        <Notice severity="error">{error}</Notice>
        <div class="row">
          <button class="primary" disabled={isRunning || description.trim() === ''}>
            Save
          </button>
          <button type="button" class="tertiary" onClick={onClose}>
            Cancel
          </button>
        </div>
      </form>
    </Dialog>
  );
}

export function ExtracolonicFindings({ study }: { study: Study }): VNode {
  const [editing, setEditing] = useState<{ original?: ExtracolonicFinding }>();
  return (
    <>
      {study.review.Report.ExtracolonicFindings?.map((finding) => (
        <div key={JSON.stringify(finding)} class="row extracolonic-finding">
          <span dir="auto">
            {finding.Description}
            {finding.SizeMm && `, ${finding.SizeMm} mm`} <span class="muted">{finding.Recommendation}</span>
          </span>
          <button class="tertiary" onClick={() => setEditing({ original: finding })}>
            Edit
          </button>
          <button class="tertiary" onClick={() => void replaceFinding(study, finding)}>
            Remove
          </button>
        </div>
      ))}
      <div class="row">
        <button onClick={() => setEditing({})}>Add an extracolonic finding</button>
      </div>
      {editing && <FindingDialog study={study} original={editing.original} onClose={() => setEditing(undefined)} />}
    </>
  );
}
